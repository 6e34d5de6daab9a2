/*
 * shape_measure.c
 *		Aggregations, whether a measure or a simple metric declares them.
 *
 * The catalog has no measures. Each is held as the columns of a simple metric, and copied into
 * every metric that names it.
 */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "layer/shapes.h"

static void
read_percentile(Loader *loader, Doc *row, const Doc *object)
{
	const Doc *nested = read_mapping(loader, object, "agg_params");
	const Doc *params = nested ? nested : object;
	const char *written = read_text(loader, params, "percentile");
	const char *type = read_choice(loader, object, "percentile_type", "discrete continuous");
	char *end = NULL;
	double fraction = written ? strtod(written, &end) : 0;

	if (nested != NULL)
		read_keys(loader, nested, "agg_params",
				  "percentile use_discrete_percentile use_approximate_percentile");
	if (written == NULL || *end != '\0' || !(fraction > 0 && fraction < 1))
	{
		loader_problem(loader, loader_place(params, "percentile"),
					   "\"percentile\" takes a fraction between 0 and 1: 0.95 for the 95th.");
		fraction = 0.5;
	}
	if (read_bool(loader, params, "use_approximate_percentile", false))
		loader_note(loader, params, "This approximate percentile is computed exactly.");
	doc_set(row, "percentile", doc_number(double_to_shortest_decimal(fraction)));
	row_set_flag(row, "discrete_percentile",
				 string_equal(type, "discrete") ||
					 read_bool(loader, params, "use_discrete_percentile", false));
}

static void
read_non_additive(Loader *loader, Doc *row, const Doc *object)
{
	const Doc *entry = read_mapping(loader, object, "non_additive_dimension");
	const char *choice;

	if (entry == NULL ||
		!read_keys(loader, entry, "a non_additive_dimension",
				   "name* window_choice window_groupings window_agg group_by") ||
		row_copy(loader, row, "non_additive_dimension", entry, "name") == NULL)
		return;
	choice = read_choice(loader, entry, shape_key(entry, "window_agg", "window_choice"), "min max");
	row_set(row, "window_choice", choice ? choice : "min");
	row_set_strings(row, "window_groupings",
					read_strings(loader, entry, shape_key(entry, "group_by", "window_groupings")));
}

/* Sets all that a simple metric aggregates but its expr. */
bool
shape_aggregation(Loader *loader, Doc *row, const Doc *object, const char *model)
{
	const char *agg =
		read_choice(loader, object, "agg",
					"sum sum_boolean count count_distinct average min max median percentile");

	if (agg == NULL)
		return false;
	row_set(row, "model", model);
	row_set(row, "agg", strcmp(agg, "median") == 0 ? "percentile" : agg);
	if (strcmp(agg, "median") == 0)
	{
		doc_set(row, "percentile", doc_number("0.5"));
		row_set_flag(row, "discrete_percentile", false);
	}
	else if (strcmp(agg, "percentile") == 0)
		read_percentile(loader, row, object);
	else if (read_has(object, "percentile") ||
			 read_has(doc_get(object, "agg_params"), "percentile"))
		loader_problem(loader, object, "A percentile has no effect on %s. Use agg: percentile.",
					   agg);
	row_copy(loader, row, "agg_time_dimension", object, "agg_time_dimension");
	read_non_additive(loader, row, object);
	return true;
}

void
shape_measure(Loader *loader, const Doc *entry, const char *model)
{
	NamedMeasure *measure = palloc0(sizeof(NamedMeasure));
	Doc *columns = row_make(entry);

	if (!read_keys(
			loader, entry, "a measure",
			"name* agg* expr agg_params agg_time_dimension non_additive_dimension "
			"create_metric create_metric_display_name description label config meta metadata") ||
		(measure->name = read_text(loader, entry, "name")) == NULL)
		return;
	measure->entry = entry;
	measure->arrival = list_length(loader->measures);
	if (row_copy(loader, columns, "expr", entry, "expr") == NULL)
		row_set(columns, "expr", quote_identifier(measure->name));
	if (shape_aggregation(loader, columns, entry, model))
		measure->columns = columns;
	loader->measures = lappend(loader->measures, measure);
}

static int
compare_measures(const ListCell *a, const ListCell *b)
{
	const NamedMeasure *left = lfirst(a);
	const NamedMeasure *right = lfirst(b);
	int order = strcmp(left->name, right->name);

	return order != 0 ? order : left->arrival - right->arrival;
}

void
shape_sort_measures(Loader *loader)
{
	List *distinct = NIL;

	list_sort(loader->measures, compare_measures);
	foreach_ptr (NamedMeasure, measure, loader->measures)
	{
		const NamedMeasure *previous = distinct ? llast(distinct) : NULL;

		if (previous != NULL && strcmp(previous->name, measure->name) == 0)
			loader_repeated(loader, measure->entry, previous->entry, "measure", measure->name);
		else
			distinct = lappend(distinct, measure);
	}
	loader->measures = distinct;
}

/* Adds to what the row has, since a manifest may put these on a metric, its measure, or both. */
void
shape_gap_filling(Loader *loader, Doc *row, const Doc *object)
{
	row_set_flag(row, "join_to_timespine",
				 read_bool(loader, object, "join_to_timespine", false) ||
					 doc_is_true(doc_get(row, "join_to_timespine")));
	if (read_has(object, "fill_nulls_with"))
		doc_set(row, "fill_nulls_with",
				doc_int(read_int(loader, object, "fill_nulls_with", PG_INT32_MIN, 0)));
}

/* Makes the row a simple metric over the measure that the input names. */
bool
shape_measure_input(Loader *loader, Doc *row, const Doc *input)
{
	const char *name = input->text;
	const NamedMeasure *measure;

	if (name == NULL && read_keys(loader, input, "a metric's measure",
								  "name* filter alias join_to_timespine fill_nulls_with"))
		name = read_text(loader, input, "name");
	if (name == NULL)
		return false;
	measure = named_find(loader->measures, name);
	if (measure == NULL)
		loader_unknown(loader, input, "measure", name, named_names(loader->measures));
	if (measure == NULL || measure->columns == NULL)
		return false;
	foreach_doc (column, measure->columns)
		doc_set(row, column->key, column);
	row_add_filters(loader, row, input, "filter");
	shape_gap_filling(loader, row, input);
	return true;
}
