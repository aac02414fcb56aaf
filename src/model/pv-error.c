#include "model/pv-error.h"

GQuark
pv_error_quark (void)
{
  return g_quark_from_static_string ("pv-error");
}
