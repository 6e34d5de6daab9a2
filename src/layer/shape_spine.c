/*
 * shape_spine.c
 *		Time spines and their custom grains. A layer has at most one spine of each grain.
 */
#include "postgres.h"

#include "common/strings.h"
#include "layer/shapes.h"

static const Doc *
spine_of_grain(const Loader *loader, const char *grain)
{
	foreach_doc (row, doc_get(loader->rows, "time_spines"))
	{
		if (string_equal(doc_get_text(row, "grain"), grain))
			return row;
	}
	return NULL;
}

static void
read_custom_grain(Loader *loader, const Doc *entry, const char *spine)
{
	Doc *row = row_make(entry);
	const char *name;
	const char *column = read_text(loader, entry, "column_name");

	if (!read_keys(loader, entry, "a custom granularity", "name* column_name") ||
		(name = row_copy(loader, row, "name", entry, "name")) == NULL)
		return;
	shape_check_name(loader, row);
	if (grain_from_name(name) != GRAIN_NONE)
		loader_problem(loader, entry, "\"%s\" is a standard grain. Choose another name.", name);
	row_set(row, "spine", spine);
	row_set(row, "column_name", shape_column_name(column ? column : name));
	row_add(loader, "custom_grains", row);
}

/* Projects list one spine in both the older and the newer form, so a repeat is no problem. */
static void
add_spine(Loader *loader, const Doc *entry, TableName table, const char *column, const char *grain)
{
	Doc *row = row_make(entry);

	if (column == NULL)
		loader_problem(loader, entry, "This time spine names no column. Add it.");
	if (column == NULL || grain == NULL)
		return;
	row_set(row, "grain", grain);
	row_set_table(row, table);
	row_set(row, "column_name", shape_column_name(column));
	if (!doc_equal(spine_of_grain(loader, grain), row))
		row_add(loader, "time_spines", row);
	foreach_ptr (Doc, custom, read_list(loader, entry, "custom_granularities"))
		read_custom_grain(loader, custom, grain);
}

static void
read_spine(Loader *loader, const Doc *entry)
{
	const Doc *column = doc_get(entry, "primary_column");
	TableName table;

	if (read_keys(loader, entry, "a time spine",
				  "node_relation* primary_column* custom_granularities") &&
		shape_relation(loader, doc_get(entry, "node_relation"), &table) &&
		read_keys(loader, column, "a primary_column", "name* time_granularity*"))
		add_spine(loader, entry, table, read_text(loader, column, "name"),
				  read_choice(loader, column, "time_granularity", GRAIN_CHOICES));
}

static void
read_older_spine(Loader *loader, const Doc *entry)
{
	const char *grain = read_choice(loader, entry, "grain", GRAIN_CHOICES);
	TableName table;

	if (read_keys(loader, entry, "a time spine", "location* column_name* grain*") &&
		read_table(loader, entry, "location", &table) && spine_of_grain(loader, grain) == NULL)
		add_spine(loader, entry, table, read_text(loader, entry, "column_name"), grain);
}

void
shape_project(Loader *loader, const Doc *project)
{
	if (!read_keys(loader, project, "the project_configuration",
				   "time_spines time_spine_table_configurations metadata dsi_package_version"))
		return;
	foreach_ptr (Doc, entry, read_list(loader, project, "time_spines"))
		read_spine(loader, entry);
	foreach_ptr (Doc, entry, read_list(loader, project, "time_spine_table_configurations"))
		read_older_spine(loader, entry);
}

void
shape_dbt_spine(Loader *loader, const Doc *model)
{
	const Doc *entry = doc_get(model, "time_spine");
	const char *name = doc_get_text(model, "name");
	const char *column = read_text(loader, entry, "standard_granularity_column");
	TableName table;

	if (doc_is_null(entry) || name == NULL || !shape_is_enabled(loader, model) ||
		!read_keys(loader, entry, "a time_spine",
				   "standard_granularity_column* custom_granularities") ||
		column == NULL || !shape_dbt_table(loader, model, name, &table))
		return;
	foreach_doc (listed, doc_get(model, "columns"))
	{
		if (string_equal(doc_get_text(listed, "name"), column) && read_has(listed, "granularity"))
		{
			add_spine(loader, entry, table, column,
					  read_choice(loader, listed, "granularity", GRAIN_CHOICES));
			return;
		}
	}
	loader_problem(loader, entry,
				   "The time spine's column \"%s\" has no grain. List it under \"columns\" with "
				   "granularity: day.",
				   column);
}
