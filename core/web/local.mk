# drover-web, the program behind "drover web".
