/*
 * strings.h
 *		Lists of C strings, and the small string chores that every stage has.
 */
#ifndef METRIC_AGENT_STRINGS_H
#define METRIC_AGENT_STRINGS_H

#include "common/compat.h"

extern bool string_equal(const char *a, const char *b); /* NULL equals only NULL */
extern char *string_lower(const char *text);
extern int string_distance(const char *a, const char *b); /* Levenshtein's, in characters */
extern char *string_fingerprint(const char *text);		  /* SHA-256, in hex */
extern List *string_split(const char *text, const char *separator);

/* The position of a name in an array of count names, some of which may be NULL; or -1. */
extern int string_index(const char *name, const char *const *names, int count);

extern List *strings_append(List *strings, const char *text);
extern List *strings_append_unique(List *strings, const char *text);
extern bool strings_contain(const List *strings, const char *text);
extern bool strings_equal(const List *a, const List *b);
extern List *strings_sorted(const List *strings);
extern char *strings_join(const List *strings, const char *separator);
extern char *strings_prose(const List *strings, const char *conjunction); /* "a, b and c" */

/* Up to limit candidates, the most like the text first. */
extern List *strings_nearest(const List *candidates, const char *text, int limit);

#endif
