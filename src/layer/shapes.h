/*
 * shapes.h
 *		Turning each shape of file into catalog rows: shared by the shape_*.c files.
 *
 * MetricFlow's documents, dbt's classic lists and its manifest differ in a few keys, so one reader
 * takes them all. A row's columns are those of its table, and a column with no value is left out.
 */
#ifndef METRIC_AGENT_SHAPES_H
#define METRIC_AGENT_SHAPES_H

#include "layer/stages.h"

#define GRAIN_CHOICES \
	"nanosecond microsecond millisecond second minute hour day week month quarter year"

/* A table of one of dbt's sources. */
typedef struct DbtSource
{
	const Doc *source;
	const Doc *entry;
	TableName table;
} DbtSource;

typedef struct NamedMeasure
{
	const char *name;
	const Doc *entry;
	int arrival;
	Doc *columns; /* of a simple metric that aggregates it; NULL if it is faulty */
} NamedMeasure;

/* shape_common.c */
extern Doc *row_make(const Doc *source);
extern void row_add(Loader *loader, const char *table, Doc *row);
extern void row_set(Doc *row, const char *column, const char *text);
extern void row_set_strings(Doc *row, const char *column, const List *strings);
extern void row_set_flag(Doc *row, const char *column, bool value);
extern void row_set_table(Doc *row, TableName table);

/* Copies a key's text to a column, with its line. Returns the text, or NULL. */
extern const char *row_copy(Loader *loader, Doc *row, const char *column, const Doc *object,
							const char *key);

/* Sets name, label, description and synonyms. False if there is no name. */
extern bool row_copy_naming(Loader *loader, Doc *row, const Doc *object, const Doc *meta);
extern void row_add_filters(Loader *loader, Doc *row, const Doc *object, const char *key);
extern void row_copy_window(Loader *loader, Doc *row, const char *column, const Doc *object,
							const char *key);
extern void shape_check_name(Loader *loader, const Doc *row);
extern Doc *shape_meta(Loader *loader, const Doc *object, const char *keys);
extern bool shape_is_enabled(Loader *loader, const Doc *object);

/* The first of two spellings of a key that the object uses, or else the second. */
extern const char *shape_key(const Doc *object, const char *first, const char *second);

/* shape_tables.c */
extern void shape_dbt_names(Loader *loader, const Doc *document);
extern bool shape_relation(Loader *loader, const Doc *relation, TableName *table);
extern bool shape_dbt_table(Loader *loader, const Doc *where, const char *model, TableName *table);
extern const DbtSource *shape_dbt_source(Loader *loader, const Doc *call);
extern const char *shape_column_name(const char *written);
extern const char *shape_mapped_column(const Loader *loader, const char *name);

/* shape_model.c */
extern void shape_semantic_model(Loader *loader, const Doc *entry);
extern void shape_dbt_model(Loader *loader, const Doc *entry);

/* shape_spine.c */
extern void shape_project(Loader *loader, const Doc *project);
extern void shape_dbt_spine(Loader *loader, const Doc *model);

/* shape_measure.c */
extern void shape_measure(Loader *loader, const Doc *entry, const char *model);
extern void shape_sort_measures(Loader *loader);
extern bool shape_aggregation(Loader *loader, Doc *row, const Doc *object, const char *model);
extern bool shape_measure_input(Loader *loader, Doc *row, const Doc *input);
extern void shape_gap_filling(Loader *loader, Doc *row, const Doc *object);

/* shape_metric.c; model is that of dbt's newest shape, or NULL. */
extern void shape_metric(Loader *loader, const Doc *entry, const char *model);
extern void shape_measure_metrics(Loader *loader);

/* shape_saved_query.c, shape_agent.c and shape_feed.c */
extern void shape_saved_query(Loader *loader, const Doc *query);
extern const char *shape_agent_keys(void);
extern void shape_agent_documents(Loader *loader, const List *documents);
extern void shape_feed(Loader *loader, const Doc *feed);
extern void shape_source_feeds(Loader *loader);

#endif
