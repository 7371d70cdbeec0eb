plugin_LTLIBRARIES += fifo.la
fifo_la_SOURCES = policies/fifo/fifo.c
fifo_la_CPPFLAGS = $(SDK_CPPFLAGS)
fifo_la_CFLAGS = $(PLUGIN_CFLAGS)
fifo_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += placement.la
placement_la_SOURCES = policies/placement/placement.c
placement_la_CPPFLAGS = $(SDK_CPPFLAGS)
placement_la_CFLAGS = $(PLUGIN_CFLAGS)
placement_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += backfill.la
backfill_la_SOURCES = policies/backfill/backfill.c
backfill_la_CPPFLAGS = $(SDK_CPPFLAGS)
backfill_la_CFLAGS = $(PLUGIN_CFLAGS)
backfill_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += priority.la
priority_la_SOURCES = policies/priority/priority.c
priority_la_CPPFLAGS = $(SDK_CPPFLAGS)
priority_la_CFLAGS = $(PLUGIN_CFLAGS)
priority_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += predictive.la
predictive_la_SOURCES = policies/predictive/predictive.c \
	policies/predictive/experience.c policies/predictive/experience.h
predictive_la_CPPFLAGS = $(SDK_CPPFLAGS)
predictive_la_CFLAGS = $(PLUGIN_CFLAGS)
predictive_la_LDFLAGS = $(PLUGIN_LDFLAGS)
predictive_la_LIBADD = -lm

plugin_LTLIBRARIES += sharetree.la
sharetree_la_SOURCES = policies/sharetree/sharetree.c
sharetree_la_CPPFLAGS = $(SDK_CPPFLAGS)
sharetree_la_CFLAGS = $(PLUGIN_CFLAGS)
sharetree_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += fairshare.la
fairshare_la_SOURCES = \
	policies/fairshare/fair_tree.c policies/fairshare/fair_tree.h policies/fairshare/fairshare.c
fairshare_la_CPPFLAGS = $(SDK_CPPFLAGS)
fairshare_la_CFLAGS = $(PLUGIN_CFLAGS)
fairshare_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += tickets.la
tickets_la_SOURCES = policies/tickets/holders.c policies/tickets/holders.h policies/tickets/tickets.c
tickets_la_CPPFLAGS = $(SDK_CPPFLAGS)
tickets_la_CFLAGS = $(PLUGIN_CFLAGS)
tickets_la_LDFLAGS = $(PLUGIN_LDFLAGS)

plugin_LTLIBRARIES += urgency.la
urgency_la_SOURCES = policies/urgency/urgency.c
urgency_la_CPPFLAGS = $(SDK_CPPFLAGS)
urgency_la_CFLAGS = $(PLUGIN_CFLAGS)
urgency_la_LDFLAGS = $(PLUGIN_LDFLAGS)
