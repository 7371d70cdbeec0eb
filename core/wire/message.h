/*
 * Messages. A frame is the body's length (4 bytes), the protocol version (2) and the type (2), all
 * big-endian, and then the body, a record. The version changes only if old peers could not cope by
 * skipping what they do not know.
 *
 * A client sends one request at a time. It gets any number of replies, and then DONE or FAILED.
 */
#ifndef DROVER_WIRE_MESSAGE_H
#define DROVER_WIRE_MESSAGE_H

#include "wire/broker_messages.h"
#include "wire/client_messages.h"
#include "wire/hook_messages.h"
#include "wire/host_messages.h"
#include "wire/import_messages.h"
#include "wire/quota_messages.h"
#include "wire/report_messages.h"
#include "wire/reservation_messages.h"
#include "wire/share_messages.h"

#define MESSAGE_MAX_SIZE (16 * MIB)

enum {
    PROTOCOL_VERSION = 1,
    FRAME_HEADER_SIZE = 8
};

/* Number, name, and the schema of the body. Numbers are never changed or used again. */
#define MESSAGE_TYPES(X)                                                                  \
    X(1, DONE, nothing)                                                                   \
    X(2, FAILED, refusal)                                                                 \
    /* From a client to the master, each followed by its reply. */                        \
    X(10, SUBMIT, submission)                                                             \
    X(11, RECEIPT, receipt)                                                               \
    X(12, ALTER, alteration)                                                              \
    X(13, CONTROL_JOBS, job_control)                                                      \
    X(14, CONTROL_QUEUES, queue_control)                                                  \
    X(15, OUTCOME, outcome)                                                               \
    X(16, LIST_JOBS, job_query)                                                           \
    X(17, TASK_ROW, task_row)                                                             \
    X(18, DESCRIBE_JOBS, job_query)                                                       \
    X(19, JOB_DETAIL, job_detail)                                                         \
    X(20, LIST_QUEUES, request)                                                           \
    X(21, QUEUE_ROW, queue_row)                                                           \
    X(22, LIST_HOSTS, request)                                                            \
    X(23, HOST_ROW, host_row)                                                             \
    X(24, GET_CONFIG, nothing)                                                            \
    X(25, CONFIG, config)                                                                 \
    X(26, SET_CONFIG, config_change)                                                      \
    X(27, READ_HISTORY, log_query)                                                        \
    X(28, ACCOUNTING, accounting)                                                         \
    X(29, READ_EVENTS, log_query)                                                         \
    X(30, EVENT, event)                                                                   \
    X(31, GET_STATUS, nothing)                                                            \
    X(32, STATUS, status)                                                                 \
    X(33, GET_TICKET, ticket_query)                                                       \
    X(34, TICKET, ticket)                                                                 \
    X(35, READ_REVISIONS, revision_query)                                                 \
    X(40, GET_CALLER, nothing)                                                            \
    X(41, CALLER, owner)                                                                  \
    X(95, LIST_QUOTAS, quota_query)                                                       \
    X(96, QUOTA_ROW, quota_row)                                                           \
    X(80, LIST_SHARES, nothing)                                                           \
    X(81, SHARE_ROW, share_row)                                                           \
    X(82, CLEAR_USAGE, nothing)                                                           \
    X(200, IMPORT_HISTORY, history_import)                                                \
    X(201, IMPORTED, import_receipt)                                                      \
    X(202, CLEAR_USERS_USAGE, selection)                                                  \
    X(230, REPORT, report_query)                                                          \
    X(231, REPORT_ROW, report_row)                                                        \
    /* Between the master and drover-jsv. */                                              \
    X(42, VERIFY, jsv_request)                                                            \
    X(43, VERIFIED, submission)                                                           \
    /* Between master or shepherd, and drover-hook. */                                    \
    X(46, HOOK_CALL, hook_request)                                                        \
    X(47, HOOK_ANSWER, hook_answer)                                                       \
    X(48, HOOK_SIGNAL, stream_number)                                                     \
    /* Between master, execd and shepherd. */                                             \
    X(50, HELLO, hello)                                                                   \
    X(51, WELCOME, welcome)                                                               \
    X(52, LOAD, load_report)                                                              \
    X(63, LOAD_UPDATE, load_update)                                                       \
    X(53, START, start)                                                                   \
    X(54, ORDER, order)                                                                   \
    X(55, USAGE, usage_report)                                                            \
    X(56, RESULT, run_result)                                                             \
    X(57, FORGET, run_reference)                                                          \
    X(58, ADOPT, run_reference)                                                           \
    X(59, BEGUN, begun)                                                                   \
    X(60, SAMPLE, nothing)                                                                \
    X(61, FORK, nothing)                                                                  \
    X(62, IDLE, nothing)                                                                  \
    X(120, PLUGIN, plugin_row)                                                            \
    /* Between qrsh and a shepherd. */                                                    \
    X(70, ATTACH, attachment)                                                             \
    X(71, DATA, stream_data)                                                              \
    X(72, CREDIT, stream_number)                                                          \
    X(73, SIGNAL, stream_number)                                                          \
    X(74, RESIZE, window)                                                                 \
    X(75, EXITED, step_result)                                                            \
    X(140, TUNNEL_OPEN, stream_number)                                                    \
    X(141, TUNNEL_DATA, stream_data)                                                      \
    X(142, TUNNEL_CREDIT, tunnel_credit)                                                  \
    X(143, TUNNEL_CLOSE, stream_number)                                                   \
    /* From a client to the master, about hosts. */                                       \
    X(160, INVITE_HOST, host_order)                                                       \
    X(161, INVITATION, invitation)                                                        \
    X(162, REVOKE_HOST, host_order)                                                       \
    X(163, DECLARE_DEAD, host_order)                                                      \
    X(164, LIST_MEMBERS, nothing)                                                         \
    X(180, DRAIN_HOSTS, drain_order)                                                      \
    X(181, READ_HOST_LOG, drain_order)                                                    \
    X(165, MEMBER_ROW, member_row)                                                        \
    /* Between the master and the execd of another host. */                               \
    X(166, JOIN, joining)                                                                 \
    X(167, VOUCH, owner)                                                                  \
    X(168, PULSE, pulse)                                                                  \
    X(154, VOID_PASSES, nothing)                                                          \
    X(169, DOOR, door)                                                                    \
    /* From a client to its execd and drover-bridge, and from that to the other execd. */ \
    X(170, CONNECT, pass)                                                                 \
    X(155, DOOR_KEY, door)                                                                \
    X(171, VISIT, permit)                                                                 \
    /* About a job's files: with the master, and with a courier. */                       \
    X(172, GET_FILE_PASS, file_query)                                                     \
    X(173, FILE_PASS, file_pass)                                                          \
    X(174, COURIER, nothing)                                                              \
    X(175, READ_OUTPUT, output_query)                                                     \
    X(176, PARCEL, parcel)                                                                \
    /* About stand-by masters and backups. */                                             \
    X(240, ENROLMENT, enrolment)                                                          \
    X(241, HAND_OVER, handover)                                                           \
    X(242, BACK_UP, nothing)                                                              \
    X(243, ARCHIVE_ENTRY, archive_entry)                                                  \
    /* About nodes that run no daemon: from a front to the master, and over a ferry. */   \
    X(150, FRONT, host_order)                                                             \
    X(151, NODE_FAULT, node_fault)                                                        \
    X(152, NODE, remote_node)                                                             \
    X(153, CROSSING, crossing)                                                            \
    /* From a client to the master about licences, and between masters. */                \
    X(210, BROKER_CALL, broker_text)                                                      \
    X(211, BROKER_TEXT, broker_text)                                                      \
    X(212, INVITE_PEER, host_order)                                                       \
    X(213, JOIN_AUTHORITY, invitation)                                                    \
    X(214, REVOKE_PEER, host_order)                                                       \
    X(215, LIST_PEERS, nothing)                                                           \
    X(216, PEER_ROW, peer_row)                                                            \
    X(217, PEER_PULSE, nothing)                                                           \
    X(218, PEER_ECHO, nothing)                                                            \
    /* From a client to the master, about reservations. */                                \
    X(85, RESERVE, reservation_order)                                                     \
    X(86, RESERVATION, reservation_report)                                                \
    X(87, LIST_RESERVATIONS, reservation_query)                                           \
    X(88, CANCEL_RESERVATIONS, reservation_query)

enum message_type {
#define X(number, name, body) MESSAGE_##name = (number),
    MESSAGE_TYPES(X)
#undef X
};

struct message {
    enum message_type type;
    void *body; /* a record of the type's schema; NULL if the type is unknown */
};

/* The schema of a type's body, or NULL. */
const struct schema *message_schema(enum message_type type);
/* Appends a frame. `body` may be NULL for a type that carries nothing. */
void message_encode(struct buffer *out, enum message_type type, const void *body);
/* Appends a FAILED frame. */
void message_encode_error(struct buffer *out, const struct drover_error *err);
/* Appends a frame around a body that is encoded already. */
void message_encode_raw(struct buffer *out, enum message_type type, const void *body, size_t size);
/*
 * Decodes the frame that starts at `*offset`, and moves that past it. Returns 1, 0 if the frame is
 * not complete yet, or -1. The caller clears the message.
 */
int message_decode(const struct buffer *in, size_t *offset, struct message *message,
                   struct drover_error *err);
/* The same for a frame in a backup, which may be as large as any row of a store. */
int message_decode_stored(const struct buffer *in, size_t *offset, struct message *message,
                          struct drover_error *err);
/* Turns a FAILED message into an error, and returns -1. */
int message_to_error(const struct message *message, struct drover_error *err);
void message_clear(struct message *message);

#endif
