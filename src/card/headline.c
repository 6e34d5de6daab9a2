/*
 * headline.c
 *		The sentence that opens a card.
 *
 * It does no arithmetic: each number is a cell, and each rank is read off the rows. Where rows were
 * left out that could outrank those shown, it says that it speaks only of these.
 */
#include "postgres.h"

#include "card/card.h"
#include "common/strings.h"

#define MAX_METRICS_NAMED 3

typedef struct Result
{
	const Doc *document;
	List *rows;
	const List *figures;
	List *groups;	/* Figure */
	List *metrics;	/* Figure */
	Figure *ranked; /* the measure that the rows are ordered by, or NULL */
	bool descending;
	bool is_limited;
} Result;

typedef struct Extreme
{
	Doc *row; /* NULL if the column has no number */
	double value;
	bool is_tied;
} Extreme;

static bool
has_caveat(const Result *result, const char *code)
{
	foreach_doc (caveat, doc_get(result->document, "caveats"))
	{
		if (string_equal(doc_get_text(caveat, "code"), code))
			return true;
	}
	return false;
}

static Result
read_result(const Doc *document, const List *figures)
{
	const Doc *request = doc_get(document, "request");
	List *order = doc_strings(doc_get(request, "order_by"));
	const char *key = order != NIL ? linitial(order) : "";
	Result result = {.document = document, .figures = figures};

	result.rows = doc_items(doc_get(document, "rows"));
	result.descending = key[0] == '-';
	result.is_limited = !doc_is_null(doc_get(request, "limit"));
	foreach_ptr (Figure, figure, figures)
	{
		if (figure_has_role(figure, "group"))
			result.groups = lappend(result.groups, figure);
		else if (figure_has_role(figure, "metric"))
			result.metrics = lappend(result.metrics, figure);
		if (figure->is_measure && strcmp(figure->name, key + result.descending) == 0)
			result.ranked = figure;
	}
	return result;
}

/* Within a sentence; an abbreviation keeps its capitals. */
static const char *
lower_label(const Figure *figure)
{
	char *label = pstrdup(figure->label);

	if (label[0] != '\0' && !isupper((unsigned char) label[1]))
		label[0] = (char) pg_ascii_tolower((unsigned char) label[0]);
	return label;
}

/* A bare number or a null says nothing without its column's label. */
static const char *
group_text(const Figure *group, const Doc *row)
{
	const Doc *cell = doc_at(row, group->position);
	const char *text = figure_text(group, row);

	if (string_equal(group->grain, "week"))
		return psprintf("the week of %s", text);
	if (doc_is(cell, DOC_STRING) && (group->grain == NULL || !strstr(group->grain, "fiscal")))
		return text;
	return psprintf("%s %s", lower_label(group), text);
}

static const char *
row_name(const Result *result, const Doc *row)
{
	List *texts = NIL;

	foreach_ptr (Figure, group, result->groups)
		texts = strings_append(texts, group_text(group, row));
	return strings_join(texts, " / ");
}

/* The metric's column in another role, if the row has a number there. */
static const Figure *
companion(const Result *result, const Figure *metric, const char *role, const Doc *row)
{
	double value;

	foreach_ptr (Figure, figure, result->figures)
	{
		if (figure_has_role(figure, role) && string_equal(figure->metric, metric->metric) &&
			figure_value(figure, row, &value))
			return figure;
	}
	return NULL;
}

static void
append_companions(StringInfo out, const Result *result, const Figure *metric, const Doc *row)
{
	const Figure *previous = companion(result, metric, "previous", row);
	const Figure *growth = companion(result, metric, metric->is_percent ? "change" : "growth", row);
	const Figure *share = companion(result, metric, "share", row);

	if (share != NULL)
		appendStringInfo(out, ", or %s of the total", figure_text(share, row));
	if (previous != NULL)
		appendStringInfo(out, ", against %s before", figure_quantity(previous, row));
	if (previous != NULL && growth != NULL)
		appendStringInfo(out, " (%s)", figure_text(growth, row));
}

static const char *
describe_one_row(const Result *result)
{
	const Doc *row = linitial(result->rows);
	List *clauses = NIL;

	foreach_ptr (Figure, metric, list_truncate(list_copy(result->metrics), MAX_METRICS_NAMED))
	{
		StringInfoData clause;

		initStringInfo(&clause);
		appendStringInfoString(
			&clause, clauses == NIL && result->groups == NIL ? metric->label : lower_label(metric));
		if (doc_is_null(doc_at(row, metric->position)))
			appendStringInfoString(&clause, " had no value");
		else
			appendStringInfo(&clause, " came to %s", figure_quantity(metric, row));
		if (list_length(result->metrics) == 1)
			append_companions(&clause, result, metric, row);
		clauses = strings_append(clauses, clause.data);
	}
	if (result->groups == NIL)
		return psprintf("%s.", strings_prose(clauses, "and"));
	return psprintf("For %s, %s.", row_name(result, row), strings_prose(clauses, "and"));
}

static Extreme
find_extreme(const Result *result, const Figure *figure, bool highest)
{
	Extreme extreme = {0};

	foreach_ptr (Doc, row, result->rows)
	{
		double value;

		if (!figure_value(figure, row, &value))
			continue;
		if (extreme.row == NULL || (highest ? value > extreme.value : value < extreme.value))
			extreme = (Extreme){row, value, false};
		else if (value == extreme.value)
			extreme.is_tied = true;
	}
	return extreme;
}

static bool
omits_groups(const Result *result)
{
	const Doc *request = doc_get(result->document, "request");

	return request == NULL || doc_get(request, "having") != NULL ||
		   has_caveat(result, "min_group") || (result->is_limited && result->ranked == NULL);
}

static const char *
describe_extremes(const Result *result, const Figure *figure)
{
	bool leads_high = result->ranked == NULL || result->descending;
	Extreme lead = find_extreme(result, figure, leads_high);
	Extreme trail = find_extreme(result, figure, !leads_high);
	bool is_level = lead.value == trail.value;
	StringInfoData out;

	if (lead.row == NULL)
		return psprintf("No row has a value for %s.", lower_label(figure));
	initStringInfo(&out);
	appendStringInfo(
		&out, "%s %s, %s %s %s, with %s", omits_groups(result) ? "Of the rows shown, on" : "On",
		lower_label(figure), row_name(result, lead.row),
		lead.is_tied || (is_level && has_caveat(result, "tie_cut")) ? "ties for" : "ranks",
		leads_high ? "highest" : "lowest", figure_quantity(figure, lead.row));
	if (!result->is_limited && !is_level)
		appendStringInfo(&out, ", and %s %s%s, with %s", row_name(result, trail.row),
						 trail.is_tied ? "ties for " : "", leads_high ? "lowest" : "highest",
						 figure_quantity(figure, trail.row));
	appendStringInfoChar(&out, '.');
	return out.data;
}

static const char *
at_bucket(const Result *result, const Figure *metric, const Doc *row)
{
	const Figure *time = linitial(result->groups);

	return psprintf("%s %s %s", figure_quantity(metric, row),
					string_equal(time->grain, "day") ? "on" : "in", row_name(result, row));
}

/* NULL unless the rows are one series, in order of time, with numbers at both ends. */
static const char *
describe_series(const Result *result, const Figure *metric)
{
	const Figure *time = linitial(result->groups);
	Doc *first = linitial(result->rows);
	Doc *last = llast(result->rows);
	Extreme peak = find_extreme(result, metric, true);
	double from;
	double to;

	if (list_length(result->groups) > 1 || time->grain == NULL || result->ranked != NULL ||
		result->descending || omits_groups(result) || doc_is_null(doc_at(last, time->position)) ||
		!figure_value(metric, first, &from) || !figure_value(metric, last, &to))
		return NULL;
	return psprintf("%s went from %s to %s%s.", metric->label, at_bucket(result, metric, first),
					at_bucket(result, metric, last),
					peak.value > Max(from, to) && !peak.is_tied
						? psprintf(", with a high of %s", at_bucket(result, metric, peak.row))
						: "");
}

const char *
headline_write(const Doc *document, const List *figures)
{
	Result result = read_result(document, figures);
	const char *series;

	if (result.rows == NIL || has_caveat(&result, "no_rows"))
		return "No row matches.";
	if (result.metrics == NIL || (result.groups == NIL && list_length(result.rows) > 1))
		return "These are the values found.";
	if (list_length(result.rows) == 1 &&
		(result.groups == NIL || result.ranked == NULL || !result.is_limited))
		return describe_one_row(&result);
	series = describe_series(&result, linitial(result.metrics));
	if (series != NULL)
		return series;
	return describe_extremes(&result, result.ranked ? result.ranked : linitial(result.metrics));
}
