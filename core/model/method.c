#include "model/method.h"

int method_check_command(const char *value, struct drover_error *err)
{
    return INVALID(err, "\"%s\" is refused, because no method is run", value);
}

int method_check_starter(const char *value, struct drover_error *err)
{
    return method_check_command(value, err);
}

int method_check_control(const char *value, struct drover_error *err)
{
    return method_check_command(value, err);
}

int method_check_termination(const char *value, struct drover_error *err)
{
    return method_check_command(value, err);
}
