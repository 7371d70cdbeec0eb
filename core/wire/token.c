#include "wire/token.h"

#include <string.h>

#include "base/hex.h"
#include "wire/codec.h"

#define PREFIX "drover_"

char *token_format(const struct invitation *invitation)
{
    struct bytes encoded = codec_encode_bytes(&invitation_schema, invitation);
    char *digits = hex_encode(&encoded);
    char *token = xformat(PREFIX "%s", digits);
    free(digits);
    bytes_clear(&encoded);
    return token;
}

int token_parse(const char *text, struct invitation *invitation, struct drover_error *err)
{
    *invitation = (struct invitation){ 0 };
    const char *start = strcasestr(text, PREFIX);
    struct bytes encoded = { 0 };
    bool is_whole =
        start && hex_decode(start + strlen(PREFIX), &encoded) == 0 &&
        codec_decode(&invitation_schema, encoded.data, encoded.size, invitation, err) == 0 &&
        invitation->secret.size == KEY_SIZE && !text_has_control(invitation->host);
    bytes_clear(&encoded);
    if (is_whole)
        return 0;
    record_clear(&invitation_schema, invitation);
    return INVALID(err, "that is not a whole token; copy all that \"drover host add\" printed, "
                        "from \"" PREFIX "\" on");
}
