# drover-top, the program behind "drover top".
