#include "devices.h"

#include <errno.h>
#include <linux/bpf.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "controls.h"

enum {
    MAX_DEVICES = 512,
    STEPS_PER_DEVICE = 5,
    OTHER_STEPS = 6,
    TYPE_MASK = 0xffff, /* the rest of access_type says what is being done */
    DENY = 0,
    ALLOW = 1,
};

enum {
    VERDICT = BPF_REG_0,
    REQUEST = BPF_REG_1,
    TYPE = BPF_REG_2,
    MAJOR = BPF_REG_3,
    MINOR = BPF_REG_4,
};

struct device {
    bool is_block;
    int major;
    int minor;
};

struct devices {
    struct device items[MAX_DEVICES];
    size_t count;
};

struct program {
    struct bpf_insn steps[MAX_DEVICES * STEPS_PER_DEVICE + OTHER_STEPS];
    uint32_t count;
};

static void add_step(struct program *program, uint8_t code, uint8_t target, int16_t offset,
                     int value)
{
    program->steps[program->count++] =
        (struct bpf_insn){ .code = code, .dst_reg = target, .off = offset, .imm = value };
}

static void add_load(struct program *program, uint8_t target, int16_t offset)
{
    add_step(program, BPF_LDX | BPF_MEM | BPF_W, target, offset, 0);
    program->steps[program->count - 1].src_reg = REQUEST;
}

static void add_verdict(struct program *program, int verdict)
{
    add_step(program, BPF_ALU64 | BPF_MOV | BPF_K, VERDICT, 0, verdict);
    add_step(program, BPF_JMP | BPF_EXIT, 0, 0, 0);
}

/* Each comparison that fails skips to the next device. */
static void add_denial(struct program *program, const struct device *device)
{
    const uint8_t unless_equal = BPF_JMP | BPF_JNE | BPF_K;
    add_step(program, unless_equal, TYPE, STEPS_PER_DEVICE - 1,
             device->is_block ? BPF_DEVCG_DEV_BLOCK : BPF_DEVCG_DEV_CHAR);
    add_step(program, unless_equal, MAJOR, STEPS_PER_DEVICE - 2, device->major);
    add_step(program, unless_equal, MINOR, STEPS_PER_DEVICE - 3, device->minor);
    add_verdict(program, DENY);
}

/* Returns the program's descriptor, or -1. */
static int load_filter(const struct devices *devices)
{
    struct program program = { 0 };
    add_load(&program, TYPE, offsetof(struct bpf_cgroup_dev_ctx, access_type));
    add_step(&program, BPF_ALU | BPF_AND | BPF_K, TYPE, 0, TYPE_MASK);
    add_load(&program, MAJOR, offsetof(struct bpf_cgroup_dev_ctx, major));
    add_load(&program, MINOR, offsetof(struct bpf_cgroup_dev_ctx, minor));
    for (size_t i = 0; i < devices->count; i++)
        add_denial(&program, &devices->items[i]);
    add_verdict(&program, ALLOW);

    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
    request.insns = (uintptr_t)program.steps;
    request.insn_cnt = program.count;
    request.license = (uintptr_t) "MIT";
    return (int)syscall(SYS_bpf, BPF_PROG_LOAD, &request, sizeof request);
}

bool devices_can_filter(void)
{
    int filter = load_filter(&(struct devices){ 0 });
    bool loaded = filter >= 0;
    close_descriptor(&filter);
    return loaded;
}

static int attach_filter(int group, const struct devices *devices)
{
    int filter = load_filter(devices);
    if (filter < 0)
        return -1;
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.target_fd = (uint32_t)group;
    request.attach_bpf_fd = (uint32_t)filter;
    request.attach_type = BPF_CGROUP_DEVICE;
    request.attach_flags = BPF_F_ALLOW_MULTI; /* the rules of the groups above still hold */
    int status = (int)syscall(SYS_bpf, BPF_PROG_ATTACH, &request, sizeof request);
    close_descriptor(&filter);
    return status;
}

static int write_rules(int group, const struct devices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        if (control_write(group, "devices.deny", "%c %d:%d rwm", device->is_block ? 'b' : 'c',
                          device->major, device->minor) < 0)
            return -1;
    }
    return 0;
}

/* Every task on the host would say it again. */
static void warn_of_absence(const struct drover_services *core, const char *path)
{
    static bool has_warned;
    if (!has_warned)
        core->log(DROVER_LOG_WARNING,
                  "the device %s is not denied, because it does not exist; make it when the host "
                  "boots",
                  path);
    has_warned = true;
}

static int add_device(const struct drover_services *core, const char *path, struct devices *devices,
                      struct drover_error *err)
{
    struct stat status;
    if (stat(path, &status) < 0) {
        if (errno != ENOENT)
            return core->fail(err, "cannot deny the device %s: %m", path);
        warn_of_absence(core, path);
        return 0;
    }
    if (!S_ISCHR(status.st_mode) && !S_ISBLK(status.st_mode))
        return core->fail(err, "cannot deny %s: it is not a device", path);
    if (devices->count == MAX_DEVICES)
        return core->fail(err, "cannot deny a job more than %d devices", MAX_DEVICES);
    devices->items[devices->count++] =
        (struct device){ S_ISBLK(status.st_mode), (int)major(status.st_rdev),
                         (int)minor(status.st_rdev) };
    return 0;
}

int devices_deny(const struct drover_services *core, int group, bool is_v2,
                 const char *const *paths, struct drover_error *err)
{
    struct devices devices = { 0 };
    for (; *paths; paths++)
        if (add_device(core, *paths, &devices, err) < 0)
            return -1;
    int status = is_v2 ? attach_filter(group, &devices) : write_rules(group, &devices);
    return status < 0 ? core->fail(err, "cannot deny devices: %m") : 0;
}
