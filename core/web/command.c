#include "web/command.h"

#include <string.h>

#include "base/paths.h"
#include "cli/capture.h"

#define COMPLAINT_PREFIX "drover: "
/* A command's status does not tell an outage from a bad question, but this word does. */
#define SIGN_OF_OUTAGE "qmaster"

static int pass_on_complaint(const char *text, struct drover_error *err)
{
    if (!*text)
        return FAIL(err, "the drover command failed, and did not say why");
    if (text_starts_with(text, COMPLAINT_PREFIX))
        text += strlen(COMPLAINT_PREFIX);
    int code = strstr(text, SIGN_OF_OUTAGE) ? DROVER_ERROR_UNREACHABLE : DROVER_ERROR_INVALID;
    return FAIL_AS(err, code, "%.*s", (int)strcspn(text, "\n"), text);
}

int command_run(const struct texts *arguments, struct buffer *out, struct drover_error *err)
{
    struct texts words = { 0 };
    texts_adopt(&words, install_file(INSTALL_COMMANDS, "drover"));
    ARRAY_EACH(argument, arguments)
        texts_add(&words, *argument);
    struct captured captured;
    int status = capture_run((const char *const *)texts_vector(&words), &captured, err);
    if (status == 0 && !captured.succeeded)
        status = pass_on_complaint(buffer_text(&captured.errors), err);
    if (status == 0) {
        *out = captured.out;
        captured.out = (struct buffer){ 0 };
    }
    captured_clear(&captured);
    texts_clear(&words);
    return status;
}
