/*
 * figures.c
 *		Labels for columns, and the text of cells. This is the only place where numbers are rounded.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/numeric.h"

#include "card/figures.h"
#include "common/calendar.h"
#include "common/strings.h"

#define MAX_DECIMALS 8
#define MAX_PLAIN_DIGITS 24

bool
figure_has_role(const Figure *figure, const char *role)
{
	return string_equal(figure->role, role);
}

static Doc *
cell_of(const Figure *figure, const Doc *row)
{
	return doc_is(row, DOC_ARRAY) ? doc_at(row, figure->position) : NULL;
}

bool
figure_value(const Figure *figure, const Doc *row, double *value)
{
	const Doc *cell = cell_of(figure, row);

	if (!doc_is(cell, DOC_NUMBER))
		return false;
	*value = strtod(cell->text, NULL);
	return isfinite(*value);
}

/* For SQL that no frame describes: numbers are quantities, unless the name says they are not. */
static bool
looks_like_measure(const Figure *figure, const Doc *rows)
{
	static const char *const markers[] = {"id",	   "key",  "code", "number", "year", "quarter",
										  "month", "week", "day",  "hour",	 "dow"};
	const char *last_word = strrchr(figure->name, '_');
	bool has_number = false;

	if (strstr(figure->name, "per_") == NULL &&
		string_index(last_word ? last_word + 1 : figure->name, markers, lengthof(markers)) >= 0)
		return false;
	foreach_doc (row, rows)
		has_number |= doc_is(cell_of(figure, row), DOC_NUMBER);
	return has_number;
}

static bool
is_zero(const char *digits)
{
	return strpbrk(digits, "123456789") == NULL;
}

/* Enough for three significant digits in the column's largest number, and cents in money. */
static int
choose_decimals(const Figure *figure, const Doc *rows)
{
	double largest = 0;
	bool has_fraction = false;
	int least = figure->is_percent ? 1 : 2;

	foreach_doc (row, rows)
	{
		double value;
		const char *point;

		CHECK_FOR_INTERRUPTS();
		if (!figure_value(figure, row, &value))
			continue;
		largest = Max(largest, fabs(value) * (figure->is_percent ? 100 : 1));
		point = strchr(cell_of(figure, row)->text, '.');
		has_fraction |= point != NULL && !is_zero(point);
	}
	if (!has_fraction)
		return 0;
	return (int) Min(Max(2 - floor(log10(largest)), least), MAX_DECIMALS);
}

static char *
name_in_words(const char *name)
{
	char *words = strings_join(string_split(strings_join(string_split(name, "__"), "_"), "_"), " ");

	words[0] = (char) pg_ascii_toupper((unsigned char) words[0]);
	return words;
}

static const char *
plain_label(const Figure *figure, const Doc *info)
{
	List *parts = string_split(figure->name, "__");

	if (doc_get_text(info, "label") != NULL)
		return doc_get_text(info, "label");
	if (figure->metric != NULL)
		return name_in_words(figure->metric);
	if (list_length(parts) < 2)
		return name_in_words(figure->name);
	if (string_equal(linitial(parts), "metric_time"))
		return string_equal(figure->grain, "week") ? "Week of" : name_in_words(llast(parts));
	return name_in_words(strings_join(list_delete_first(parts), "__"));
}

static const char *
label_for(const Figure *figure, const Doc *info, bool has_one_metric)
{
	const char *label = plain_label(figure, info);

	if (figure_has_role(figure, "group") || figure_has_role(figure, "metric"))
		return label;
	if (has_one_metric && figure->metric != NULL)
		return name_in_words(figure->role);
	return psprintf("%s, %s", label, figure->role);
}

static Figure *
read_figure(const Doc *document, const Doc *name, int position)
{
	const Doc *info = doc_at(doc_get(document, "column_info"), position);
	const Doc *rows = doc_get(document, "rows");
	const Doc *metrics = doc_get(doc_get(document, "request"), "metrics");
	const char *unit = doc_get_text(info, "unit");
	Figure *figure = palloc0(sizeof(Figure));

	figure->position = position;
	figure->name = name->text != NULL ? name->text : "?";
	figure->role = doc_get_text(info, "role");
	if (figure->role == NULL)
		figure->role = looks_like_measure(figure, rows) ? "metric" : "group";
	figure->metric = doc_get_text(info, "metric");
	figure->grain = doc_get_text(info, "grain");
	figure->is_measure = figure->metric != NULL || figure_has_role(figure, "metric");
	figure->is_percent = string_equal(unit, "percent");
	figure->unit = unit != NULL && !figure->is_percent ? text_clean(unit) : NULL;
	figure->decimals = choose_decimals(figure, rows);
	figure->label = text_clean(label_for(figure, info, list_length(doc_as_list(metrics)) == 1));
	return figure;
}

List *
figures_read(const Doc *document)
{
	List *figures = NIL;

	foreach_doc (name, doc_get(document, "columns"))
	{
		Figure *figure = read_figure(document, name, foreach_current_index(name));

		CHECK_FOR_INTERRUPTS();
		foreach_ptr (Figure, earlier, figures)
		{
			if (!string_equal(earlier->label, figure->label))
				continue;
			earlier->label = text_clean(name_in_words(earlier->name));
			figure->label = text_clean(name_in_words(figure->name));
		}
		figures = lappend(figures, figure);
	}
	return figures;
}

static Datum
to_numeric(const char *digits)
{
	return DirectFunctionCall3(numeric_in, CStringGetDatum(digits), ObjectIdGetDatum(InvalidOid),
							   Int32GetDatum(-1));
}

static char *
with_separators(const char *digits)
{
	int whole = (int) strcspn(digits, ".");
	StringInfoData out;

	initStringInfo(&out);
	for (int i = 0; digits[i] != '\0'; i++)
	{
		if (i > 0 && i < whole && digits[i - 1] != '-' && (whole - i) % 3 == 0)
			appendStringInfoChar(&out, ',');
		appendStringInfoChar(&out, digits[i]);
	}
	return out.data;
}

/* In decimal arithmetic, since a double has too few digits for a large sum of cents. */
static const char *
rounded(const Figure *figure, const char *digits)
{
	Datum number;
	char *text;

	if (strcspn(digits, ".") > MAX_PLAIN_DIGITS)
		return numeric_out_sci(DatumGetNumeric(to_numeric(digits)), 4);
	number = to_numeric(digits);
	if (figure->is_percent)
		number = DirectFunctionCall2(numeric_mul, number, to_numeric("100"));
	number = DirectFunctionCall2(numeric_round, number, Int32GetDatum(figure->decimals));
	text = DatumGetCString(DirectFunctionCall1(numeric_out, number));

	/* A small number is not shown as none at all. */
	if (is_zero(text) && !is_zero(digits))
	{
		text[strlen(text) - 1] = '1';
		return psprintf("%s%s", digits[0] == '-' ? ">-" : "<", text);
	}
	return with_separators(text);
}

static const char *
measure_text(const Figure *figure, const char *digits)
{
	bool is_change = figure_has_role(figure, "change");
	bool is_signed = is_change || figure_has_role(figure, "growth");
	const char *text = rounded(figure, digits);

	return psprintf(
		"%s%s%s", is_signed && isdigit((unsigned char) text[0]) && !is_zero(text) ? "+" : "", text,
		!figure->is_percent ? ""
		: is_change			? " pts"
							: "%");
}

static const char *
bucket_text(const Figure *figure, const char *text)
{
	Grain grain = grain_from_name(figure->grain);
	Timestamp start;
	Grain written;
	struct pg_tm day;

	if (grain == GRAIN_NONE || !calendar_parse(text, &start, &written))
		return text_clean(text);
	day = calendar_fields(start);
	if (grain == GRAIN_MONTH)
		return psprintf("%s %d", months[day.tm_mon - 1], day.tm_year);
	if (grain == GRAIN_QUARTER)
		return psprintf("Q%d %d", (day.tm_mon + 2) / 3, day.tm_year);
	if (grain == GRAIN_YEAR)
		return psprintf("%d", day.tm_year);
	return strings_join(string_split(text_clean(text), "T"), " ");
}

const char *
figure_text(const Figure *figure, const Doc *row)
{
	const Doc *cell = cell_of(figure, row);

	if (doc_is_null(cell))
		return figure->is_measure ? "-" : "(null)";
	if (cell->text == NULL || cell->text[0] == '\0')
		return text_clean(doc_to_text(cell));
	if (figure->is_measure && doc_is(cell, DOC_NUMBER))
		return measure_text(figure, cell->text);
	return figure->grain != NULL ? bucket_text(figure, cell->text) : text_clean(cell->text);
}

const char *
figure_quantity(const Figure *figure, const Doc *row)
{
	const char *text = figure_text(figure, row);

	if (figure->unit == NULL || !doc_is(cell_of(figure, row), DOC_NUMBER))
		return text;
	return psprintf("%s %s", text, figure->unit);
}
