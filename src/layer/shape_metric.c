/*
 * shape_metric.c
 *		Metrics and their inputs.
 *
 * The older shapes keep a metric's particulars under type_params, and dbt's newest keeps them on
 * the metric itself. Either mapping is "params" here.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "layer/shapes.h"

#define METRIC_KEYS "name* type filter time_granularity description label config meta tags metadata"
#define META_KEYS "synonyms unit tags settling_days event_time not_for forward_looking same_as"
#define MAX_SETTLING_DAYS 3650

/* A manifest writes these for metrics of every type. */
#define ANY_PARAMS " is_private input_measures join_to_timespine"

typedef struct MetricReader
{
	Loader *loader;
	Doc *row;
	const char *name;
	const Doc *params;
	const char *model; /* the dbt model that lists it, or NULL */
	List *inputs;	   /* rows, kept back until the metric proves whole */
} MetricReader;

typedef struct MetricShape
{
	bool (*read)(MetricReader *metric);
	const char *nested_keys;
	const char *flat_keys;
} MetricShape;

static Doc *
metric_row(const Doc *source, const char *type, bool is_private)
{
	Doc *row = row_make(source);

	row_set(row, "type", type);
	row_set_flag(row, "is_private", is_private);
	doc_set(row, "settling_days", doc_int(0));
	row_set_flag(row, "forward_looking", false);
	return row;
}

static Doc *
add_input(MetricReader *metric, const Doc *source, const char *name)
{
	Doc *row = row_make(source);

	row_set(row, "metric", metric->name);
	row_set(row, "input", name);
	row_set(row, "alias", name);
	metric->inputs = lappend(metric->inputs, row);
	return row;
}

static bool
read_input(MetricReader *metric, const Doc *input)
{
	Loader *loader = metric->loader;
	const char *name = input->text;
	const char *alias = read_text(loader, input, "alias");
	Doc *row;

	if (name == NULL && read_keys(loader, input, "a metric's input",
								  "name* filter alias offset_window offset_to_grain"))
		name = read_text(loader, input, "name");
	if (name == NULL)
		return false;
	row = add_input(metric, input, name);
	if (alias != NULL)
		row_set(row, "alias", string_lower(alias));
	row_add_filters(loader, row, input, "filter");
	row_copy_window(loader, row, "offset_window", input, "offset_window");
	row_set(row, "offset_to_grain", read_choice(loader, input, "offset_to_grain", GRAIN_CHOICES));
	if (read_has(row, "offset_window") && read_has(row, "offset_to_grain"))
		loader_problem(loader, input, "An input cannot have both kinds of offset. Keep one.");
	return true;
}

/* An input given as a metric or, failing that, as a measure, which gets a private metric. */
static bool
read_source(MetricReader *metric, const Doc *named, const Doc *measure, const char *part)
{
	Doc *row;

	if (!doc_is_null(named))
		return read_input(metric, named);
	if (doc_is_null(measure))
	{
		loader_problem(metric->loader, metric->params,
					   "The metric \"%s\" has no %s measure or metric. Name one.", metric->name,
					   part);
		return false;
	}
	row = metric_row(measure, "simple", true);
	row_set(row, "name", psprintf("%s__%s", metric->name, part));
	if (!shape_measure_input(metric->loader, row, measure))
		return false;
	row_add(metric->loader, "metrics", row);
	add_input(metric, measure, doc_get_text(row, "name"));
	return true;
}

static bool
read_simple(MetricReader *metric)
{
	Loader *loader = metric->loader;
	const Doc *params = metric->params;
	const Doc *nested = read_mapping(loader, params, "metric_aggregation_params");
	const char *model = nested ? read_text(loader, nested, "semantic_model") : metric->model;

	shape_gap_filling(loader, metric->row, params);
	if (read_has(params, "measure") && (nested == NULL || loader->measures != NIL))
		return shape_measure_input(loader, metric->row, doc_get(params, "measure"));
	if (nested != NULL &&
		!read_keys(
			loader, nested, "metric_aggregation_params",
			"semantic_model* agg* agg_params agg_time_dimension non_additive_dimension expr"))
		return false;
	if (model == NULL)
	{
		loader_problem(loader, params,
					   "The simple metric \"%s\" has nothing to aggregate. Give it type_params: "
					   "{measure: ...}, or list it under a dbt model's \"metrics\".",
					   metric->name);
		return false;
	}
	if (row_copy(loader, metric->row, "expr", read_has(nested, "expr") ? nested : params, "expr") ==
		NULL)
		row_set(metric->row, "expr", quote_identifier(metric->name));
	return shape_aggregation(loader, metric->row, nested ? nested : params, model);
}

static bool
read_ratio(MetricReader *metric)
{
	bool has_numerator = read_input(metric, doc_get(metric->params, "numerator"));

	return read_input(metric, doc_get(metric->params, "denominator")) && has_numerator;
}

static bool
read_derived(MetricReader *metric)
{
	const Doc *params = metric->params;
	List *inputs = read_list(metric->loader, params, shape_key(params, "input_metrics", "metrics"));
	bool is_whole = inputs != NIL;

	foreach_ptr (Doc, input, inputs)
		is_whole = read_input(metric, input) && is_whole;
	if (row_copy(metric->loader, metric->row, "expr", params, "expr") != NULL)
		return is_whole;
	loader_problem(metric->loader, params,
				   "The metric \"%s\" has an empty expr. Write its formula.", metric->name);
	return false;
}

static bool
read_cumulative(MetricReader *metric)
{
	Loader *loader = metric->loader;
	const Doc *params = metric->params;
	const Doc *nested = read_mapping(loader, params, "cumulative_type_params");
	const char *period_agg =
		read_choice(loader, nested ? nested : params, "period_agg", "first last average");

	if (nested != NULL)
		read_keys(loader, nested, "cumulative_type_params",
				  "window grain_to_date period_agg metric");
	row_copy_window(loader, metric->row, "time_window",
					read_has(nested, "window") ? nested : params, "window");
	row_set(metric->row, "grain_to_date",
			read_choice(loader, read_has(nested, "grain_to_date") ? nested : params,
						"grain_to_date", GRAIN_CHOICES));
	row_set(metric->row, "period_agg", period_agg ? period_agg : "first");
	if (read_has(metric->row, "time_window") && read_has(metric->row, "grain_to_date"))
		loader_problem(loader, params,
					   "The metric \"%s\" has both a window and a grain_to_date. Keep one.",
					   metric->name);
	return read_source(metric, nested ? doc_get(nested, "metric") : doc_get(params, "input_metric"),
					   doc_get(params, "measure"), "input");
}

static void
read_constant_properties(Loader *loader, Doc *row, const Doc *params)
{
	Doc *properties = doc_array();

	foreach_ptr (Doc, entry, read_list(loader, params, "constant_properties"))
	{
		Doc *property = row_make(entry);

		if (read_keys(loader, entry, "a constant property",
					  "base_property* conversion_property*") &&
			row_copy(loader, property, "base_property", entry, "base_property") &&
			row_copy(loader, property, "conversion_property", entry, "conversion_property"))
			doc_append(properties, property);
		else
			loader_problem(loader, entry, "A constant property names one on each side. Add both.");
	}
	if (properties->items != NIL)
		doc_set(row, "constant_properties", properties);
}

static bool
read_conversion(MetricReader *metric)
{
	Loader *loader = metric->loader;
	const Doc *nested = doc_get(metric->params, "conversion_type_params");
	const Doc *params = nested ? nested : metric->params;
	const char *calculation =
		read_choice(loader, params, "calculation", "conversion_rate conversions");
	bool has_base;

	if (nested != NULL && !read_keys(loader, nested, "conversion_type_params",
									 "entity* base_measure base_metric conversion_measure "
									 "conversion_metric calculation window constant_properties"))
		return false;
	row_copy(loader, metric->row, "entity", params, "entity");
	row_set(metric->row, "calculation", calculation ? calculation : "conversion_rate");
	row_copy_window(loader, metric->row, "time_window", params, "window");
	read_constant_properties(loader, metric->row, params);
	has_base = read_source(metric, doc_get(params, "base_metric"), doc_get(params, "base_measure"),
						   "base");
	return read_source(metric, doc_get(params, "conversion_metric"),
					   doc_get(params, "conversion_measure"), "conversion") &&
		   has_base;
}

static const MetricShape shapes[] = {
	[METRIC_SIMPLE] = {read_simple, "measure metric_aggregation_params expr fill_nulls_with",
					   "agg* expr percentile percentile_type agg_time_dimension join_to_timespine "
					   "fill_nulls_with non_additive_dimension"},
	[METRIC_RATIO] = {read_ratio, "numerator* denominator*", "numerator* denominator*"},
	[METRIC_DERIVED] = {read_derived, "expr* metrics*", "expr* input_metrics*"},
	[METRIC_CUMULATIVE] = {read_cumulative, "measure cumulative_type_params window grain_to_date",
						   "input_metric* window grain_to_date period_agg"},
	[METRIC_CONVERSION] = {read_conversion, "conversion_type_params*",
						   "entity* base_metric* conversion_metric* calculation window "
						   "constant_properties"}};

static void
read_meta(Loader *loader, Doc *row, const Doc *entry, const Doc *meta)
{
	int settling_days = read_int(loader, meta, "settling_days", 0, 0);
	List *tags = read_strings(loader, meta, "tags");

	foreach_ptr (const char, tag,
				 list_concat(read_strings(loader, entry, "tags"),
							 read_strings(loader, doc_get(entry, "config"), "tags")))
		tags = strings_append_unique(tags, tag);
	if (settling_days > MAX_SETTLING_DAYS)
		loader_problem(loader, doc_get(meta, "settling_days"),
					   "\"settling_days\" can be at most %d.", MAX_SETTLING_DAYS);
	row_set(row, "unit", read_text(loader, meta, "unit"));
	row_set_strings(row, "tags", tags);
	row_set_strings(row, "not_for", read_strings(loader, meta, "not_for"));
	doc_set(row, "settling_days", doc_int(settling_days));
	row_copy(loader, row, "event_time", meta, "event_time");
	row_set_flag(row, "forward_looking", read_bool(loader, meta, "forward_looking", false));
	row_copy(loader, row, "same_as", meta, "same_as");
}

static bool
has_keys_of(Loader *loader, const Doc *entry, MetricKind kind, bool is_flat)
{
	const char *what = psprintf("a %s metric", metric_kind_name(kind));
	const Doc *params = doc_get(entry, "type_params");

	if (is_flat)
		return read_keys(loader, entry, what,
						 psprintf(METRIC_KEYS " hidden %s", shapes[kind].flat_keys));
	if (kind != METRIC_SIMPLE && read_bool(loader, params, "join_to_timespine", false))
		loader_problem(loader, params,
					   "\"join_to_timespine\" is for simple metrics. Move it to one.");
	return read_keys(loader, entry, what, METRIC_KEYS " type_params*") &&
		   read_keys(loader, params, psprintf("the type_params of %s", what),
					 psprintf("%s" ANY_PARAMS, shapes[kind].nested_keys));
}

/* Whether the metric is in dbt's newest shape, and not just missing its type_params. */
static bool
is_flat(const Doc *entry, const char *model)
{
	static const char *const signs[] = {"agg",			"numerator",	 "expr",
										"input_metric", "input_metrics", "base_metric"};

	for (size_t i = 0; i < lengthof(signs); i++)
	{
		if (read_has(entry, signs[i]))
			return !read_has(entry, "type_params");
	}
	return model != NULL;
}

static bool
read_metric(MetricReader *metric, const Doc *entry)
{
	Loader *loader = metric->loader;
	const char *type =
		read_choice(loader, entry, "type", "simple ratio derived cumulative conversion");
	const Doc *meta = shape_meta(loader, entry, META_KEYS);
	bool flat = is_flat(entry, metric->model);
	MetricKind kind = METRIC_SIMPLE;

	if (read_has(entry, "type") && !metric_kind_from_name(type, &kind))
		return false;
	if (!has_keys_of(loader, entry, kind, flat))
		return false;
	metric->params = flat ? entry : doc_get(entry, "type_params");
	metric->row =
		metric_row(entry, metric_kind_name(kind),
				   read_bool(loader, metric->params, flat ? "hidden" : "is_private", false));
	if (!row_copy_naming(loader, metric->row, entry, meta))
		return false;
	metric->name = doc_get_text(metric->row, "name");
	row_add_filters(loader, metric->row, entry, "filter");
	row_set(metric->row, "time_granularity",
			read_choice(loader, entry, "time_granularity", GRAIN_CHOICES));
	read_meta(loader, metric->row, entry, meta);
	return shapes[kind].read(metric);
}

void
shape_metric(Loader *loader, const Doc *entry, const char *model)
{
	MetricReader metric = {.loader = loader, .model = model};

	if (!shape_is_enabled(loader, entry))
		return;
	if (!read_metric(&metric, entry))
	{
		loader_drop(loader, entry);
		return;
	}
	row_add(loader, "metrics", metric.row);
	foreach_ptr (Doc, input, metric.inputs)
		row_add(loader, "metric_inputs", input);
}

/* A measure's create_metric gives way to a metric of the same name, as manifests hold both. */
void
shape_measure_metrics(Loader *loader)
{
	List *defined = NIL;

	foreach_doc (row, doc_get(loader->rows, "metrics"))
		defined = strings_append(defined, doc_get_text(row, "name"));
	foreach_ptr (NamedMeasure, measure, loader->measures)
	{
		const Doc *meta = shape_meta(loader, measure->entry, META_KEYS);
		bool creates_metric = read_bool(loader, measure->entry, "create_metric", false);
		Doc *row = metric_row(measure->entry, "simple", false);

		CHECK_FOR_INTERRUPTS();
		if (!creates_metric && read_has(meta, "settling_days"))
			loader_problem(loader, doc_get(meta, "settling_days"),
						   "\"settling_days\" has no effect on a measure. Move it to the metric.");
		if (!creates_metric || strings_contain(defined, measure->name))
			continue;
		if (!shape_measure_input(loader, row, doc_string(measure->name)))
		{
			loader_drop(loader, measure->entry);
			continue;
		}
		row_copy_naming(loader, row, measure->entry, meta);
		row_copy(loader, row, "label", measure->entry, "create_metric_display_name");
		read_meta(loader, row, measure->entry, meta);
		row_add(loader, "metrics", row);
	}
}
