/* os-release files as distributions and people write them. */
#include "osvendor/os_release.h"

#include <string.h>

#include "support/test.h"

TEST(vendor_and_version_are_read_however_they_are_quoted)
{
    static const struct {
        const char *file;
        const char *vendor;
        const char *version;
    } rows[] = {
        { "ID_LIKE=\"rhel fedora\"\nID=\"rocky\"\nVERSION_ID=\"9.3\"\nVERSION=\"9.3 (x)\"\n",
          "rocky", "9.3" },
        { "\xef\xbb\xbf"
          "ID=ubuntu\r\n\r\n VERSION_ID='24.04'",
          "ubuntu", "24.04" },
        { "#ID=debian\nID=arch\nBUILD_ID=rolling\n", "arch", "" },
        { "ID=\n", "linux", "" },
    };
    EACH_ROW(row, rows) {
        FILE *file = fmemopen(freed_later(xstrdup(row->file)), strlen(row->file), "r");
        struct os_release release = os_release_read(file);
        fclose(file);
        assert_text(release.vendor, row->vendor);
        assert_text(release.version, row->version);
    }
}
