/* NVIDIA GPUs as the ids of the RSMAP "gpu", each with its device file and the cores near it. */
#include <hwloc.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <drover/sensor.h>

#define DRIVER_DIRECTORY "/proc/driver/nvidia/gpus"
#define DEVICE_DIRECTORY "/dev"
#define BLANKS " \t"

enum {
    VENDOR_NVIDIA = 0x10de,
    CLASS_DISPLAY = 0x03, /* the upper byte of a PCI class */
    UUID_SIZE = 64,
    LINE_SIZE = 256,
};

struct finder {
    hwloc_topology_t topology;
    const char *driver_directory;
    const char *device_directory;
};

/* What the driver says of a card. */
struct card {
    long minor;
    char uuid[UUID_SIZE]; /* empty if it is not known */
};

static bool is_gpu(hwloc_obj_t device)
{
    return device->attr->pcidev.vendor_id == VENDOR_NVIDIA &&
           device->attr->pcidev.class_id >> CHAR_BIT == CLASS_DISPLAY;
}

/* What follows the key and any blanks, or NULL if the line is about something else. */
static const char *value_after(const char *line, const char *key)
{
    if (strncmp(line, key, strlen(key)) != 0)
        return NULL;
    line += strlen(key);
    return line + strspn(line, BLANKS);
}

static void read_line(const char *line, struct card *card)
{
    const char *minor = value_after(line, "Device Minor:");
    const char *uuid = value_after(line, "GPU UUID:");
    if (minor)
        card->minor = strtol(minor, NULL, 10);
    /* The driver shows question marks until the card has first been used. */
    if (uuid && !strchr(uuid, '?'))
        snprintf(card->uuid, sizeof card->uuid, "%.*s", (int)strcspn(uuid, BLANKS "\n"), uuid);
}

/* False if the driver does not have the card, as when a virtual machine does. */
static bool read_card(const struct finder *finder, hwloc_obj_t device, struct card *card)
{
    const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%04x:%02x:%02x.%x/information", finder->driver_directory,
             (unsigned)pci->domain, pci->bus, pci->dev, pci->func);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    *card = (struct card){ .minor = -1 };
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file);)
        read_line(line, card);
    fclose(file);
    return card->minor >= 0;
}

static void write_letters(FILE *out, hwloc_obj_t object, hwloc_const_cpuset_t near)
{
    if (object->type == HWLOC_OBJ_PACKAGE)
        fputc('S', out);
    else if (object->type == HWLOC_OBJ_CORE)
        fputc(hwloc_bitmap_intersects(object->cpuset, near) ? 'C' : 'c', out);
    for (unsigned i = 0; i < object->arity; i++)
        write_letters(out, object->children[i], near);
}

/* A mask is left out where it would allow every core, or none that jobs can have. */
static void write_mask(FILE *out, hwloc_topology_t topology, hwloc_obj_t device)
{
    hwloc_const_cpuset_t near = hwloc_get_non_io_ancestor_obj(topology, device)->cpuset;
    hwloc_const_cpuset_t allowed = hwloc_topology_get_allowed_cpuset(topology);
    if (hwloc_bitmap_isincluded(allowed, near) || !hwloc_bitmap_intersects(allowed, near) ||
        hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE) <= 0 ||
        hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) <= 0)
        return;
    fputc(':', out);
    write_letters(out, hwloc_get_root_obj(topology), near);
}

static int compare_addresses(const void *a, const void *b)
{
    const struct hwloc_pcidev_attr_s *left = &(*(const hwloc_obj_t *)a)->attr->pcidev;
    const struct hwloc_pcidev_attr_s *right = &(*(const hwloc_obj_t *)b)->attr->pcidev;
    if (left->domain != right->domain)
        return left->domain < right->domain ? -1 : 1;
    if (left->bus != right->bus)
        return left->bus - right->bus;
    return left->dev != right->dev ? left->dev - right->dev : left->func - right->func;
}

/* In the order of their addresses, by which CUDA and nvidia-smi number them. NULL on failure. */
static hwloc_obj_t *list_gpus(hwloc_topology_t topology, size_t *count)
{
    int devices = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PCI_DEVICE);
    hwloc_obj_t *gpus = calloc((size_t)(devices > 0 ? devices : 1), sizeof(hwloc_obj_t));
    if (!gpus)
        return NULL;
    *count = 0;
    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(topology, device));)
        if (is_gpu(device))
            gpus[(*count)++] = device;
    qsort(gpus, *count, sizeof(hwloc_obj_t), compare_addresses);
    return gpus;
}

/* Returns how many ids it wrote, or -1. */
static int write_ids(FILE *out, const struct finder *finder)
{
    size_t count;
    hwloc_obj_t *gpus = list_gpus(finder->topology, &count);
    if (!gpus)
        return -1;
    int written = 0;
    for (size_t i = 0; i < count; i++) {
        struct card card;
        if (!read_card(finder, gpus[i], &card))
            continue;
        fprintf(out, " %d[device=%s/nvidia%ld%s%s]", written++, finder->device_directory,
                card.minor, *card.uuid ? ",uuid=" : "", card.uuid);
        write_mask(out, finder->topology, gpus[i]);
    }
    free(gpus);
    return written;
}

static int report_gpus(const struct drover_sensor_services *services, struct drover_report *report,
                       const struct finder *finder)
{
    char *ids = NULL;
    size_t size;
    FILE *out = open_memstream(&ids, &size);
    if (!out)
        return -1;
    int count = write_ids(out, finder);
    char *value = NULL;
    if (fclose(out) != 0 || (count > 0 && asprintf(&value, "%d(%s)", count, ids) < 0)) {
        free(ids);
        return -1;
    }
    if (value)
        services->report_text(report, "rsmap.gpu", value, DROVER_VALUE_FIXED);
    free(value);
    free(ids);
    return count < 0 ? -1 : 0;
}

static int load_topology(hwloc_topology_t *topology)
{
    /* hwloc finds PCI devices on Linux by itself, and its plugins would wake every card. */
    setenv("HWLOC_PLUGINS_PATH", "/nonexistent", 0);
    if (hwloc_topology_init(topology) < 0)
        return -1;
    hwloc_topology_set_flags(*topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_type_filter(*topology, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
    if (hwloc_topology_load(*topology) == 0)
        return 0;
    hwloc_topology_destroy(*topology);
    return -1;
}

static const char *parameter_or(const struct drover_sensor_services *services, const char *name,
                                const char *fallback)
{
    const char *value = services->parameter(name);
    return value ? value : fallback;
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    struct finder finder = {
        .driver_directory = parameter_or(services, "gpu_driver_directory", DRIVER_DIRECTORY),
        .device_directory = parameter_or(services, "gpu_device_directory", DEVICE_DIRECTORY),
    };
    services->rest(report);
    /* Most hosts have no driver, and are spared the search of their buses. */
    if (access(finder.driver_directory, F_OK) < 0)
        return 0;
    if (load_topology(&finder.topology) < 0)
        return services->core->fail(err, "hwloc cannot read this machine's topology");
    int status = report_gpus(services, report, &finder);
    hwloc_topology_destroy(finder.topology);
    return status < 0 ? services->core->fail(err, "there is no memory for the list of GPUs") : 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "gpu"),
    .sample = sample,
    .is_vital = true, /* a job that started before the cards are known could use them all */
};
