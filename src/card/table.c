/*
 * table.c
 *		A result's rows, fitted to the sheet.
 *
 * A number is never cut or wrapped. When the table is too wide, headings wrap first and then text;
 * if that is not enough, each row becomes a list of its own.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "card/card.h"
#include "common/strings.h"

#define GUTTER 2
#define MIN_TEXT_WIDTH 12
#define MIN_BAR_WIDTH 8
#define MAX_BAR_WIDTH 24

typedef struct TableColumn
{
	const Figure *figure;
	const char *heading;
	int cell_width; /* of the widest cell */
	int width;
} TableColumn;

typedef struct Table
{
	Sheet *sheet;
	List *columns;
	List *rows;	   /* those shown */
	int hidden;	   /* how many are not */
	int hidden_at; /* the row that they come before */

	/* Bars stand beside the first metric, on a scale that includes zero. */
	const Figure *barred;
	int bar_width;
	double low;
	double high;
} Table;

/* The end of a series matters as much as its start, so a long result loses its middle. */
static void
choose_rows(Table *table, List *rows, int max_rows)
{
	int tail = max_rows / 5;

	table->rows = rows;
	table->hidden_at = -1;
	if (list_length(rows) <= max_rows)
		return;
	table->hidden = list_length(rows) - max_rows;
	table->hidden_at = max_rows - tail;
	table->rows = list_concat(list_truncate(list_copy(rows), table->hidden_at),
							  list_copy_tail(rows, list_length(rows) - tail));
}

static TableColumn *
measure_column(const Figure *figure, const List *rows)
{
	TableColumn *column = palloc0(sizeof(TableColumn));

	column->figure = figure;
	column->heading =
		figure->unit ? psprintf("%s (%s)", figure->label, figure->unit) : figure->label;
	column->cell_width = 1;
	foreach_ptr (Doc, row, rows)
	{
		int width = text_width(figure_text(figure, row));

		CHECK_FOR_INTERRUPTS();
		column->cell_width = Max(column->cell_width, width);
	}
	column->width = Max(column->cell_width, text_width(column->heading));
	return column;
}

static int
spare_width(const Table *table)
{
	int spare = table->sheet->width + GUTTER;

	foreach_ptr (TableColumn, column, table->columns)
		spare -= column->width + GUTTER;
	return spare;
}

static int
width_with_wrapped_heading(const TableColumn *column)
{
	int width = column->cell_width;

	foreach_ptr (char, word, string_split(column->heading, " "))
		width = Max(width, text_width(word));
	return width;
}

static bool
narrow_widest_text(Table *table)
{
	TableColumn *widest = NULL;

	foreach_ptr (TableColumn, column, table->columns)
	{
		if (!column->figure->is_measure && column->width > MIN_TEXT_WIDTH &&
			(widest == NULL || column->width > widest->width))
			widest = column;
	}
	if (widest != NULL)
		widest->width = Min(widest->width - 1, table->sheet->width);
	return widest != NULL;
}

static bool
fit_columns(Table *table)
{
	if (spare_width(table) >= 0)
		return true;
	foreach_ptr (TableColumn, column, table->columns)
		column->width = width_with_wrapped_heading(column);
	while (spare_width(table) < 0)
	{
		CHECK_FOR_INTERRUPTS();
		if (!narrow_widest_text(table))
			return false;
	}
	return true;
}

static void
plan_bars(Table *table)
{
	const Figure *first = NULL;
	int width = Min(spare_width(table) - GUTTER, MAX_BAR_WIDTH);

	foreach_ptr (TableColumn, column, table->columns)
	{
		if (first == NULL && figure_has_role(column->figure, "metric"))
			first = column->figure;
	}
	if (first == NULL || list_length(table->rows) < 2 || width < MIN_BAR_WIDTH)
		return;
	foreach_ptr (Doc, row, table->rows)
	{
		double value;

		if (!figure_value(first, row, &value))
			continue;
		table->low = Min(table->low, value);
		table->high = Max(table->high, value);
	}
	if (table->high > table->low && isfinite(table->high - table->low))
	{
		table->barred = first;
		table->bar_width =
			list_length(table->columns) > first->position + 1 ? Min(width, 12) : width;
	}
}

/* Blocks come in eighths only from the left, so a negative bar is drawn in whole ones. */
static char *
draw_bar(const Table *table, const Doc *row)
{
	static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
	const char *block = table->sheet->is_unicode ? "█" : "#";
	double span = table->high - table->low;
	int zero = (int) rint(-table->low / span * table->bar_width);
	double value = 0;
	double length;
	int whole;
	StringInfoData bar;

	if (!figure_value(table->barred, row, &value))
		return "";
	length = Min(fabs(value) / span * table->bar_width, value < 0 ? zero : table->bar_width - zero);
	whole = (int) (value > 0 && table->sheet->is_unicode ? length : rint(length));
	initStringInfo(&bar);
	text_repeat(&bar, " ", value < 0 ? zero - whole : zero);
	text_repeat(&bar, block, whole);
	if (value > 0 && table->sheet->is_unicode)
		appendStringInfoString(&bar, eighths[(int) ((length - whole) * 8)]);
	return bar.data;
}

static void
append_cell(StringInfo line, const char *text, int width, bool to_right)
{
	int padding = width - text_width(text);

	text_repeat(line, " ", to_right ? padding : 0);
	appendStringInfoString(line, text);
	text_repeat(line, " ", (to_right ? 0 : padding) + GUTTER);
}

/* One text per column, each wrapped. Headings, which have no row, sit on their last line. */
static void
draw_texts(const Table *table, const List *texts, const Doc *row)
{
	List *wrapped = NIL;
	int height = 0;

	foreach_ptr (TableColumn, column, table->columns)
	{
		wrapped = lappend(wrapped,
						  text_wrap(list_nth(texts, foreach_current_index(column)), column->width));
		height = Max(height, list_length(llast(wrapped)));
	}
	for (int level = 0; level < height; level++)
	{
		StringInfoData line;

		initStringInfo(&line);
		foreach_ptr (TableColumn, column, table->columns)
		{
			List *lines = list_nth(wrapped, foreach_current_index(column));
			int index = row != NULL ? level : level - (height - list_length(lines));

			append_cell(&line,
						index >= 0 && index < list_length(lines) ? list_nth(lines, index) : "",
						column->width, column->figure->is_measure);
			if (column->figure == table->barred)
				append_cell(&line, row != NULL && level == 0 ? draw_bar(table, row) : "",
							table->bar_width, false);
		}
		sheet_line(table->sheet, line.data);
	}
}

static void
draw_headings(const Table *table)
{
	List *headings = NIL;
	List *rules = NIL;

	foreach_ptr (TableColumn, column, table->columns)
	{
		StringInfoData rule;

		initStringInfo(&rule);
		text_repeat(&rule, table->sheet->is_unicode ? "─" : "-", column->width);
		headings = strings_append(headings, column->heading);
		rules = strings_append(rules, rule.data);
	}
	draw_texts(table, headings, NULL);
	draw_texts(table, rules, NULL);
}

static void
draw_row(const Table *table, const Doc *row)
{
	List *texts = NIL;

	foreach_ptr (TableColumn, column, table->columns)
		texts = strings_append(texts, figure_text(column->figure, row));
	draw_texts(table, texts, row);
}

static void
draw_row_as_list(const Table *table, const Doc *row)
{
	int margin = 0;

	foreach_ptr (TableColumn, column, table->columns)
		margin = Max(margin, text_width(column->figure->label));
	margin = Min(margin, table->sheet->width / 2);
	sheet_gap(table->sheet);
	foreach_ptr (TableColumn, column, table->columns)
	{
		List *label = text_wrap(column->figure->label, margin);
		StringInfoData prefix;

		for (int i = 0; i < list_length(label) - 1; i++)
			sheet_line(table->sheet, list_nth(label, i));
		initStringInfo(&prefix);
		append_cell(&prefix, llast(label), margin, false);
		sheet_paragraph(table->sheet, prefix.data, figure_quantity(column->figure, row));
	}
}

static void
note_hidden_rows(const Table *table)
{
	sheet_paragraph(table->sheet, "",
					psprintf("... %d more %s (the option \"rows\" shows more)", table->hidden,
							 table->hidden == 1 ? "row" : "rows"));
}

void
table_draw(Sheet *sheet, const List *figures, const Doc *rows, int max_rows)
{
	Table table = {.sheet = sheet};
	bool fits;

	choose_rows(&table, doc_items(rows), max_rows);
	foreach_ptr (Figure, figure, figures)
		table.columns = lappend(table.columns, measure_column(figure, table.rows));
	fits = fit_columns(&table);
	if (fits)
	{
		plan_bars(&table);
		draw_headings(&table);
	}
	foreach_ptr (Doc, row, table.rows)
	{
		if (fits)
			draw_row(&table, row);
		else
			draw_row_as_list(&table, row);
		if (foreach_current_index(row) + 1 == table.hidden_at)
			note_hidden_rows(&table);
	}
}
