/*
 * loader.h
 *		A load in progress, and reading the values of a layer's files with every fault reported.
 *
 * Files become Docs, Docs become catalog rows, rows become a Layer, and that is verified before
 * anything is stored. No stage stops at a problem: it notes it and goes on with what it has.
 */
#ifndef METRIC_AGENT_LOADER_H
#define METRIC_AGENT_LOADER_H

#include "layer/layer.h"

typedef struct Loader
{
	const char *schema; /* where ref() points, or NULL */
	Doc *schema_map;
	bool force;

	Doc *sources; /* rows of path and body */
	List *documents;
	int values_read; /* in both, an alias counts as all that it stands for */
	int64 bytes_read;
	int64 sql_bytes_read;

	List *dbt_aliases; /* the entries of dbt's models that name their own table */
	List *dbt_sources; /* DbtSource */
	List *measures;	   /* NamedMeasure, in order of name */

	Doc *rows;	   /* by catalog table, an array of rows; each keeps its file and line */
	List *dropped; /* names of things too faulty to have a row, so not to be reported as unknown */
	List *problems;
	int reports;
	List *notes; /* strings: what loads, but not as it was written */
} Loader;

/* Notes a problem at a value's file and line. The text gives the cause, then the remedy. */
extern void loader_problem(Loader *loader, const Doc *where, const char *format, ...)
	pg_attribute_printf(3, 4);

/* Notes that a name is no such thing as "metric", with the nearest of those that are. */
extern void loader_unknown(Loader *loader, const Doc *where, const char *thing, const char *name,
						   const List *known);

/* Notes that a thing is defined a second time. */
extern void loader_repeated(Loader *loader, const Doc *where, const Doc *first, const char *thing,
							const char *name);

/* Gives up on a faulty entry, so that what refers to it by name is not reported as well. */
extern void loader_drop(Loader *loader, const Doc *entry);

extern void loader_note(Loader *loader, const Doc *where, const char *text);

/* Raises ERRCODE_METRIC_INVALID_LAYER if there are problems, listing them. */
extern void loader_raise_problems(Loader *loader);

/*
 * Checks that a value is a mapping with none but the keys listed, as in "name* label", where a star
 * marks a required one. False if it is no mapping or lacks a required key. "what" is, say, "a
 * feed".
 */
extern bool read_keys(Loader *loader, const Doc *object, const char *what, const char *keys);

/* For mappings that may hold other tools' keys too: reports only what looks like a misspelling. */
extern void read_near_keys(Loader *loader, const Doc *object, const char *keys);

/* Whether the key is there, with more than a null, blank text or an empty list. */
extern bool read_has(const Doc *object, const char *key);

/* Each gives NULL, NIL or the default for a key that is missing, null or of the wrong kind. */
extern const char *read_text(Loader *loader, const Doc *object, const char *key);
extern bool read_bool(Loader *loader, const Doc *object, const char *key, bool otherwise);
extern int read_int(Loader *loader, const Doc *object, const char *key, int least, int otherwise);
extern List *read_strings(Loader *loader, const Doc *object, const char *key); /* or just one */
extern List *read_list(Loader *loader, const Doc *object, const char *key);
extern Doc *read_mapping(Loader *loader, const Doc *object, const char *key);

/* One of the words in choices, as in "min max", however it was capitalised. */
extern const char *read_choice(Loader *loader, const Doc *object, const char *key,
							   const char *choices);

/* "schema.table", quoted as in SQL, or ref('table'); the load's schema options apply. */
extern bool read_table(Loader *loader, const Doc *object, const char *key, TableName *table);

/* A row's column if that knows its line, or else the row. */
extern const Doc *loader_place(const Doc *row, const char *column);

#endif
