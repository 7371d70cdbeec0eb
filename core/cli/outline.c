#include "cli/outline.h"

#include "wire/codec.h"

void outline_read(const struct accounting *record, struct job_spec *spec)
{
    struct drover_error ignored;
    if (record->outline.size)
        codec_decode_stored(&job_spec_schema, record->outline.data, record->outline.size, spec,
                            &ignored);
}
