/*
 * statement_tables.c
 *		Opens the listed tables for an asker, by the layer's policies and by PostgreSQL's grants.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/acl.h"
#include "utils/rel.h"

#include "common/strings.h"
#include "guard/statement_tables.h"
#include "warehouse/placement.h"

bool
type_is_time(Oid type)
{
	return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

bool
type_is_integer(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID;
}

Clearance *
tables_clear(const Asker *asker, Author author, const List *tables, List *columns)
{
	Reads reads = {.columns = columns};
	List *names = NIL;

	foreach_ptr (OpenTable, table, tables)
	{
		names = lappend(names, &table->listed->name);
		if (table->listed->model != NULL)
			reads.models = lappend(reads.models, table->listed->model);
	}
	return access_clear_direct(asker, &reads, names, author == AUTHOR_MODEL);
}

/* A masked column is withheld too: a count or a sum over its nulls would be a wrong number. */
static bool
may_read(const Asker *asker, Author author, OpenTable *table, const OpenColumn *column)
{
	ColumnName name = {.table = table->listed->name, .name = column->name};

	if (pg_class_aclcheck(table->relation, asker->warehouse_role, ACL_SELECT) != ACLCHECK_OK &&
		pg_attribute_aclcheck(table->relation, column->number, asker->warehouse_role, ACL_SELECT) !=
			ACLCHECK_OK)
		return false;
	return tables_clear(asker, author, list_make1(table), list_make1(&name)) != NULL;
}

/* With every column that the author may be shown; NULL if the table does not exist. */
static OpenTable *
open_table(ListedTable *listed, Author author)
{
	OpenTable *table = palloc0(sizeof(OpenTable));
	List *hidden = author == AUTHOR_MODEL ? doc_strings(doc_get(listed->entry, "hide")) : NIL;
	Relation relation;

	table->listed = listed;
	table->relation = table_name_oid(listed->name);
	relation =
		OidIsValid(table->relation) ? try_relation_open(table->relation, AccessShareLock) : NULL;
	if (relation == NULL)
		return NULL;
	for (int i = 0; i < RelationGetNumberOfAttributes(relation); i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(relation), i);
		OpenColumn *column = palloc(sizeof(OpenColumn));

		*column = (OpenColumn){pstrdup(NameStr(attribute->attname)), attribute->attnum,
							   attribute->atttypid};
		if (strings_contain(hidden, column->name))
			table->withheld = strings_append(table->withheld, column->name);
		else if (!attribute->attisdropped)
			table->columns = lappend(table->columns, column);
	}
	relation_close(relation, AccessShareLock);
	return table;
}

List *
tables_unrestricted(Layer *layer, Author author)
{
	List *tables = NIL;

	foreach_ptr (ListedTable, listed, listing_of(layer)->tables)
	{
		OpenTable *table =
			listed->is_open || author == AUTHOR_OWNER ? open_table(listed, author) : NULL;

		if (table != NULL)
			tables = lappend(tables, table);
	}
	return tables;
}

List *
tables_open(Asker *asker, Author author)
{
	List *tables = NIL;

	foreach_ptr (OpenTable, table, tables_unrestricted(asker->layer, author))
	{
		List *columns = table->columns;

		table->columns = NIL;
		foreach_ptr (OpenColumn, column, columns)
		{
			if (may_read(asker, author, table, column))
				table->columns = lappend(table->columns, column);
			else
				table->withheld = strings_append(table->withheld, column->name);
		}
		if (table->columns != NIL)
			tables = lappend(tables, table);
	}
	return tables;
}

OpenTable *
tables_find(const List *tables, const ListedTable *listed)
{
	foreach_ptr (OpenTable, table, tables)
	{
		if (table->listed == listed)
			return table;
	}
	return NULL;
}

OpenColumn *
table_column(const OpenTable *table, const char *name)
{
	foreach_ptr (OpenColumn, column, table->columns)
	{
		if (strcmp(column->name, name) == 0)
			return column;
	}
	return NULL;
}

bool
table_has_key(const OpenTable *table, const char *column)
{
	foreach_ptr (List, key, table->listed->keys)
	{
		if (strings_equal(key, strings_append(NIL, column)))
			return true;
	}
	return false;
}

bool
table_column_answers_to(const OpenTable *open, const OpenColumn *column, const char *name)
{
	const ListedTable *table = open->listed;
	const Dimension *dimension = table->model ? model_dimension(table->model, name) : NULL;
	const Entity *entity = listed_entity(table, column->name);

	if (dimension != NULL)
		return string_equal(listing_bare_column(dimension->expr), column->name);
	return strcmp(column->name, name) == 0 ||
		   strcmp(column->name, psprintf("%s_name", name)) == 0 ||
		   (entity != NULL && strcmp(entity->naming.name, name) == 0);
}

bool
table_column_is_identifier(const OpenTable *table, const OpenColumn *column)
{
	size_t length = strlen(column->name);

	return listed_entity(table->listed, column->name) != NULL ||
		   (length > 3 && strcmp(column->name + length - 3, "_id") == 0);
}

bool
table_column_is_amount(const OpenTable *table, const OpenColumn *column)
{
	return TypeCategory(column->type) == TYPCATEGORY_NUMERIC &&
		   !table_column_is_identifier(table, column);
}
