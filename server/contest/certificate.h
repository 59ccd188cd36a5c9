/* The self-signed certificate that a contest's folder holds. */
#pragma once

#include "common/error.h"

#define CERTIFICATE_FILE "cert.pem"
#define KEY_FILE "key.pem"

/* Writes both files, for this machine's names and for `hosts`, which is NULL or ends with NULL. */
bool certificate_make(const char *folder, char *const *hosts, Error *error);
/* What a client would pin. The caller frees it. */
char *certificate_pin(const char *path, Error *error);
