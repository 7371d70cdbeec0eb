#include "wire/plugin_messages.h"

#define RECORD struct plugin_row
SCHEMA(plugin_row, REQUIRED(1, name), FIELD(2, kind), FIELD(3, version), FIELD(4, path),
       FIELD(5, fault), INTERNAL(50, is_vital));
#undef RECORD
