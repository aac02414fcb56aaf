#include "timeline/pv-palette.h"

#include <math.h>

#define BLACK 0xff000000
#define WHITE 0xffffffff

/* The surfaces are Adwaita's. Name colours have a low, even chroma in OKLCH, and alternate between
 * two lightnesses, so that neighbours differ for those who cannot tell their hues apart. */
static const PvPalette light_palette = {
  .background = 0xffffffff,
  .panel = 0xfffafafa,
  .border = 0xffdcdcdc,
  .grid = 0xffe6e6e9,
  .text = 0xff323232,
  .dim_text = 0xff6e6e73,
  .accent = 0xff1c71d8,
  .warning = 0xffd35400,
  .error = 0xffc01c28,
  .bar = 0xff9db4d0,
  .slower = 0xfff58518,
  .faster = 0xff4a9aea,
  .unchanged = 0xffe8e8ea,
  .names = { 0xff8ab8ec, 0xfff1cd91, 0xff80c6a1, 0xffe6c4f5, 0xffe6a189, 0xff96e1ea, 0xffb1abeb,
             0xffc2dea1, 0xffe49cb2, 0xffabd9fb, 0xffd0b163, 0xff9fe3cd, 0xffd4a0d2, 0xfffdc4a8,
             0xff69c4d6, 0xffcdcdfe },
};

static const PvPalette dark_palette = {
  .background = 0xff1e1e1e,
  .panel = 0xff242424,
  .border = 0xff404040,
  .grid = 0xff353538,
  .text = 0xfff2f2f2,
  .dim_text = 0xffa0a0a5,
  .accent = 0xff78aeed,
  .warning = 0xffffa348,
  .error = 0xffff7b63,
  .bar = 0xff566c88,
  .slower = 0xffb85608,
  .faster = 0xff1c6cc8,
  .unchanged = 0xff3c3c40,
  .names = { 0xff32557b, 0xff836530, 0xff275f44, 0xff7c5c8a, 0xff754332, 0xff207780, 0xff514b7a,
             0xff5d733f, 0xff744051, 0xff3b7094, 0xff64501a, 0xff307965, 0xff694367, 0xff905c40,
             0xff065d6b, 0xff656497 },
};

const PvPalette *
pv_palette_get (gboolean dark)
{
  return dark ? &dark_palette : &light_palette;
}

PvColor
pv_palette_get_name_color (const PvPalette *self, const char *name)
{
  guint32 hash = g_str_hash (name) * 0x9e3779b1U;

  /* The mixing spreads names that differ only in their last letter. */
  return pv_palette_get_index_color (self, (hash ^ hash >> 15) * 0x5b06a27bU >> 28);
}

PvColor
pv_palette_get_site_color (const PvPalette *self, const PvSite *site)
{
  return site->color != 0 ? BLACK | site->color : pv_palette_get_name_color (self, site->name);
}

PvColor
pv_palette_get_index_color (const PvPalette *self, guint32 index)
{
  return self->names[index % PV_N_NAME_COLORS];
}

PvColor
pv_palette_get_change_color (const PvPalette *self, double strength)
{
  return pv_color_mix (self->unchanged, strength > 0 ? self->slower : self->faster,
                       (guint32) lround (MIN (fabs (strength), 1) * 256));
}

PvColor
pv_palette_dim (const PvPalette *self, PvColor color)
{
  return pv_color_mix (pv_color_mix (self->background, self->grid, 128), color, 36);
}

static double
linearize (guint32 channel)
{
  double value = (channel & 0xff) / 255.0;

  return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
}

static double
measure_luminance (PvColor color)
{
  return 0.2126 * linearize (color >> 16) + 0.7152 * linearize (color >> 8)
         + 0.0722 * linearize (color);
}

double
pv_color_measure_contrast (PvColor a, PvColor b)
{
  double ratio = (measure_luminance (a) + 0.05) / (measure_luminance (b) + 0.05);

  return MAX (ratio, 1 / ratio);
}

PvColor
pv_color_get_ink (PvColor fill)
{
  /* Where black and white have the same contrast. */
  return measure_luminance (fill) > 0.179 ? BLACK : WHITE;
}

PvColor
pv_color_fade (PvColor fill)
{
  return pv_color_mix (fill, ~pv_color_get_ink (fill), 150);
}
