/*
 * statement_tables.h
 *		The listed tables, and their columns, as one asker may see them.
 */
#ifndef METRIC_AGENT_STATEMENT_TABLES_H
#define METRIC_AGENT_STATEMENT_TABLES_H

#include "access/access.h"
#include "layer/listing.h"

typedef enum Author
{
	AUTHOR_MODEL, /* generated SQL */
	AUTHOR_OWNER  /* a certified block */
} Author;

typedef struct OpenColumn
{
	const char *name;
	AttrNumber number;
	Oid type;
} OpenColumn;

typedef struct OpenTable
{
	ListedTable *listed;
	Oid relation;
	List *columns;	/* OpenColumn */
	List *withheld; /* the names of the other columns */
} OpenTable;

/* Those that exist and that the asker may read at all, in the layer's order. */
extern List *tables_open(Asker *asker, Author author);

/* The same with no policy or grant applied. Never for running anything. */
extern List *tables_unrestricted(Layer *layer, Author author);

extern OpenTable *tables_find(const List *tables, const ListedTable *listed);
extern OpenColumn *table_column(const OpenTable *table, const char *name);
extern bool table_has_key(const OpenTable *table, const char *column); /* of that one column */
extern bool table_column_is_amount(const OpenTable *table, const OpenColumn *column);
extern bool table_column_is_identifier(const OpenTable *table, const OpenColumn *column);

/* Whether a column holds the dimension or entity of that name, or is called after it. */
extern bool table_column_answers_to(const OpenTable *open, const OpenColumn *column,
									const char *name);

/* NULL unless one policy allows these tables (OpenTable) and columns (ColumnName) together. */
extern Clearance *tables_clear(const Asker *asker, Author author, const List *tables,
							   List *columns);

extern bool type_is_time(Oid type);
extern bool type_is_integer(Oid type);

#endif
