#include "ui/pv-lookups.h"

#include <gio/gio.h>

typedef struct
{
  const PvLookupClass *klass;
  gpointer data;
} Lookup;

/* An rc box, because a running lookup may outlive the owner. */
struct PvLookups
{
  GQueue waiting;
  Lookup *current;
  int follow_up_place; /* in `waiting`, while the current one finishes; else -1 */
  gboolean is_abandoned;
};

static void advance (PvLookups *self);

static void
free_lookup (gpointer data)
{
  Lookup *lookup = data;

  lookup->klass->free (lookup->data);
  g_free (lookup);
}

PvLookups *
pv_lookups_new (void)
{
  PvLookups *self = g_rc_box_new0 (PvLookups);

  self->follow_up_place = -1;
  return self;
}

void
pv_lookups_free (PvLookups *self)
{
  self->is_abandoned = TRUE;
  g_queue_clear_full (&self->waiting, free_lookup);
  g_rc_box_release (self);
}

static void
finish_current (PvLookups *self)
{
  self->follow_up_place = 0;
  if (!self->is_abandoned)
    self->current->klass->finish (self->current->data);
  self->follow_up_place = -1;
  g_clear_pointer (&self->current, free_lookup);
}

static void
find_in_thread (GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                G_GNUC_UNUSED GCancellable *cancellable)
{
  const Lookup *lookup = data;

  lookup->klass->find (lookup->data);
  g_task_return_boolean (task, TRUE);
}

static void
on_found (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer self)
{
  finish_current (self);
  advance (self);
  g_rc_box_release (self);
}

static void
advance (PvLookups *self)
{
  while (self->current == NULL && !g_queue_is_empty (&self->waiting))
    {
      g_autoptr (GTask) task = NULL;

      self->current = g_queue_pop_head (&self->waiting);
      if (self->current->klass->find == NULL)
        {
          finish_current (self);
          continue;
        }
      task = g_task_new (NULL, NULL, on_found, g_rc_box_acquire (self));
      g_task_set_task_data (task, self->current, NULL);
      g_task_run_in_thread (task, find_in_thread);
    }
}

void
pv_lookups_add (PvLookups *self, const PvLookupClass *klass, gpointer data)
{
  Lookup *lookup = g_new (Lookup, 1);

  *lookup = (Lookup){ klass, data };
  g_queue_push_nth (&self->waiting, lookup,
                    self->follow_up_place >= 0 ? self->follow_up_place++ : -1);
  advance (g_rc_box_acquire (self));
  g_rc_box_release (self);
}

void
pv_lookups_replace (PvLookups *self, const PvLookupClass *klass, gpointer data)
{
  g_queue_clear_full (&self->waiting, free_lookup);
  pv_lookups_add (self, klass, data);
}
