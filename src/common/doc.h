/*
 * doc.h
 *		A JSON value that can be built up and changed in place, which jsonb cannot.
 *
 * Requests, answers and layer files all pass through this type. Readers take NULL for a missing
 * value and answer as for an empty one, so look-ups can be chained. Strings are not copied.
 */
#ifndef METRIC_AGENT_DOC_H
#define METRIC_AGENT_DOC_H

#include "utils/jsonb.h"

#include "common/compat.h"

typedef enum DocKind
{
	DOC_NULL,
	DOC_BOOL,
	DOC_NUMBER,
	DOC_STRING,
	DOC_ARRAY,
	DOC_OBJECT
} DocKind;

typedef struct Doc
{
	DocKind kind;
	const char *text; /* a scalar as written; numbers stay exact. NULL for the other kinds */
	List *items;	  /* Doc: an array's elements or an object's members, in order */
	const char *key;  /* set on an object's members */
	const char *file; /* where it was read, if from a layer's file */
	int line;
} Doc;

#define foreach_doc(var, container) foreach_ptr (Doc, var, doc_items(container))

extern Doc *doc_null(void);
extern Doc *doc_bool(bool value);
extern Doc *doc_int(int64 value);
extern Doc *doc_number(const char *digits);
extern Doc *doc_string(const char *text); /* JSON null for NULL */
extern Doc *doc_array(void);
extern Doc *doc_object(void);
extern Doc *doc_from_strings(const List *strings);
extern Doc *doc_copy(const Doc *doc);

/* Both store a shallow copy and return it; add to a nested container through that pointer. */
extern Doc *doc_set(Doc *object, const char *key, const Doc *value);
extern Doc *doc_append(Doc *array, const Doc *value);
extern void doc_set_string(Doc *object, const char *key, const char *text);
extern void doc_remove(Doc *object, const char *key);

extern bool doc_is(const Doc *doc, DocKind kind);
extern bool doc_is_null(const Doc *doc); /* missing, or JSON null */
extern bool doc_is_true(const Doc *doc);
extern Doc *doc_get(const Doc *object, const char *key);
extern const char *doc_get_text(const Doc *object, const char *key); /* NULL unless a scalar */
extern Doc *doc_at(const Doc *array, int index);
extern List *doc_items(const Doc *container);
extern List *doc_as_list(const Doc *doc); /* an array's elements, or else the value alone */
extern List *doc_strings(const Doc *doc); /* the texts of doc_as_list's scalars */
extern bool doc_to_int(const Doc *doc, int *value);
extern bool doc_equal(const Doc *a, const Doc *b); /* whatever the order of keys */

/* doc_convert.c */
extern Doc *doc_from_jsonb(Jsonb *jsonb);
extern Doc *doc_from_datum(Datum value, bool isnull, Oid type); /* times come out in ISO form */
extern Jsonb *doc_to_jsonb(const Doc *doc);
extern char *doc_to_text(const Doc *doc); /* one line of JSON, keys in the order given */

#endif
