/*
 * listing.h
 *		What the layer says of tables, for SQL that the compiler did not write.
 *
 * It comes from the keys tables, relationships, hints and skills, with the gaps filled from the
 * semantic models. Nothing here knows who asks.
 */
#ifndef METRIC_AGENT_LISTING_H
#define METRIC_AGENT_LISTING_H

#include "nodes/primnodes.h"

#include "layer/loader.h"

typedef struct ListedTable
{
	TableName name;
	const Doc *entry; /* NULL for a model's table that is not listed */
	Model *model;	  /* the first over this table, or NULL */
	bool is_open;	  /* a model may read it; blocks may read the others too */
	const char *description;
	List *domains;
	List *keys;		  /* lists of column names, each unique */
	const char *time; /* the column that a period applies to, or NULL */
	Feed *feed;		  /* or NULL */
} ListedTable;

/* Each row of "from" matches at most one of "to". */
typedef struct Relationship
{
	ListedTable *from;
	List *columns;
	ListedTable *to;
	List *key;
	const char *name; /* both sides, spelt out */
} Relationship;

typedef struct Listing
{
	List *tables;
	List *relationships;
} Listing;

/* Lives as long as the layer does. */
extern const Listing *listing_of(Layer *layer);

extern ListedTable *listing_table(const Listing *listing, TableName name);	 /* or NULL */
extern bool listed_is_named(const ListedTable *table, const RangeVar *name); /* schema or none */
extern const Doc *listed_column(const ListedTable *table, const char *column);

/* Whether one of the owner's required filters applies where a table's column is read. */
extern bool listing_filter_is_for(const ListedTable *owner, const Doc *filter,
								  const ListedTable *table, const char *column);

/* The column if the layer's SQL is nothing but one, else NULL. */
extern const char *listing_bare_column(const char *layer_sql);

/* The entity that a column holds in the table's model, or NULL. */
extern Entity *listed_entity(const ListedTable *table, const char *column);

/* Splits a name of exactly so many dotted parts, quoted as in SQL; NIL if it is not one. */
extern List *listing_split_name(const char *text, int parts);

/* listing_verify.c: the loader's checks of one entry. */
extern void listing_qualify_tables(Loader *loader, const char *section, Doc *entry);
extern void listing_verify_table(Loader *loader, Layer *layer, const Doc *entry);
extern void listing_verify_relationship(Loader *loader, Layer *layer, const Doc *entry);
extern void listing_verify_hint(Loader *loader, Layer *layer, const Doc *entry);
extern void listing_verify_skill(Loader *loader, Layer *layer, const Doc *entry);

#endif
