/* The processes and threads of Trace Events, and their metadata. Only those that an event with a
 * time needs are added to the builder. */
#pragma once

#include "formats/pv-trace-event.h"
#include "model/pv-builder.h"

typedef struct PvTraceThreads PvTraceThreads;

PvTraceThreads *pv_trace_threads_new (PvBuilder *builder);
void pv_trace_threads_free (PvTraceThreads *self);

/* The builder's id for the event's process, or its thread. */
guint32 pv_trace_threads_get_process (PvTraceThreads *self, const PvJsonRecord *event);
guint32 pv_trace_threads_get_thread (PvTraceThreads *self, const PvJsonRecord *event);

/* Takes an "M" event. */
void pv_trace_threads_add_metadata (PvTraceThreads *self, const PvJsonRecord *event);
/* Gives the builder the names and the order. */
void pv_trace_threads_write (PvTraceThreads *self);
