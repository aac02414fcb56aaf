#include "instrument/pvi-access.h"

#include <errno.h>
#include <sha2.h>
#include <stdint.h>
#include <string.h>

#define MAX_TOKEN_SIZE 1024

static bool needs_token;
static bool is_exposed;
static uint8_t token_digest[SHA256_DIGEST_LENGTH];

static void
compute_digest (const char *text, uint8_t digest[SHA256_DIGEST_LENGTH])
{
  SHA2_CTX context;

  SHA256Init (&context);
  SHA256Update (&context, (const uint8_t *) text, strlen (text));
  SHA256Final (digest, &context);
}

int
pvi_access_set_token (const char *token)
{
  needs_token = token != NULL && token[0] != '\0';
  if (!needs_token)
    return 0;

  compute_digest (token, token_digest);
  for (size_t i = 0; token[i] != '\0'; i++)
    if (i == MAX_TOKEN_SIZE || token[i] < '!' || token[i] > '~')
      return -EINVAL;
  return 0;
}

bool
pvi_access_needs_token (void)
{
  return needs_token;
}

/* Digests are compared in full, so the time tells neither the token's length nor a prefix. */
static bool
is_token (const char *text)
{
  uint8_t digest[SHA256_DIGEST_LENGTH];
  volatile uint8_t difference = 0;

  compute_digest (text, digest);
  for (size_t i = 0; i < sizeof digest; i++)
    difference |= digest[i] ^ token_digest[i];
  return difference == 0;
}

bool
pvi_access_allows (const char *authorization)
{
  static const char scheme[] = "Bearer ";

  if (!needs_token)
    return true;
  if (authorization == NULL || strncasecmp (authorization, scheme, sizeof scheme - 1) != 0)
    return false;

  authorization += sizeof scheme - 1;
  return is_token (authorization + strspn (authorization, " "));
}

void
pvi_access_set_exposed (bool exposed)
{
  is_exposed = exposed;
}

bool
pvi_access_is_exposed (void)
{
  return is_exposed;
}
