#include "pv-job-pool.h"

#include <profviewer.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define JOBS_PER_THREAD 3

struct PvJobPool
{
  pthread_mutex_t lock;
  pthread_cond_t has_work;
  pthread_cond_t is_done;
  PvJobFunc func;
  void *data;
  uint32_t n_items;
  uint32_t n_taken;
  uint32_t n_finished;
  uint32_t job_size;
  uint32_t n_named;
  uint32_t n_workers;
  bool closing;
  pthread_t workers[];
};

/* Called with the lock held, which it gives up while a job runs. */
static void
run_jobs (PvJobPool *self)
{
  while (self->n_taken < self->n_items)
    {
      uint32_t first = self->n_taken;
      uint32_t end =
          self->n_items - first > self->job_size ? first + self->job_size : self->n_items;

      self->n_taken = end;
      pthread_mutex_unlock (&self->lock);
      self->func (self->data, first, end);
      pthread_mutex_lock (&self->lock);

      self->n_finished += end - first;
      if (self->n_finished == self->n_items)
        pthread_cond_signal (&self->is_done);
    }
}

static void *
work (void *data)
{
  PvJobPool *self = data;
  char name[32];

  pthread_mutex_lock (&self->lock);
  snprintf (name, sizeof name, "Worker %u", ++self->n_named);
  PV_THREAD_NAME (name);

  for (run_jobs (self); !self->closing; run_jobs (self))
    pthread_cond_wait (&self->has_work, &self->lock);

  pthread_mutex_unlock (&self->lock);
  return NULL;
}

PvJobPool *
pv_job_pool_new (uint32_t n_workers)
{
  PvJobPool *self = calloc (1, sizeof *self + n_workers * sizeof (pthread_t));

  if (self == NULL)
    return NULL;

  pthread_mutex_init (&self->lock, NULL);
  pthread_cond_init (&self->has_work, NULL);
  pthread_cond_init (&self->is_done, NULL);

  for (; self->n_workers < n_workers; self->n_workers++)
    if (pthread_create (&self->workers[self->n_workers], NULL, work, self) != 0)
      {
        pv_job_pool_free (self);
        return NULL;
      }

  return self;
}

void
pv_job_pool_free (PvJobPool *self)
{
  if (self == NULL)
    return;

  pthread_mutex_lock (&self->lock);
  self->closing = true;
  pthread_cond_broadcast (&self->has_work);
  pthread_mutex_unlock (&self->lock);

  for (uint32_t i = 0; i < self->n_workers; i++)
    pthread_join (self->workers[i], NULL);

  pthread_cond_destroy (&self->is_done);
  pthread_cond_destroy (&self->has_work);
  pthread_mutex_destroy (&self->lock);
  free (self);
}

void
pv_job_pool_run (PvJobPool *self, PvJobFunc func, void *data, uint32_t n_items)
{
  uint32_t n_jobs = (self->n_workers + 1) * JOBS_PER_THREAD;

  pthread_mutex_lock (&self->lock);
  self->func = func;
  self->data = data;
  self->n_items = n_items;
  self->n_taken = self->n_finished = 0;
  self->job_size = (n_items + n_jobs - 1) / n_jobs;
  pthread_cond_broadcast (&self->has_work);

  run_jobs (self);

  PV_ZONE_BEGIN ("Wait for jobs");
  while (self->n_finished < n_items)
    pthread_cond_wait (&self->is_done, &self->lock);
  PV_ZONE_END ();
  pthread_mutex_unlock (&self->lock);
}
