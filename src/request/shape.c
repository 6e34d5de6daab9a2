/*
 * shape.c
 *		The shape of the result: its columns, shares, order and limit.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/validator.h"

static void
read_share_of(Validator *v, const char *name)
{
	List *fields = list_copy(v->frame->group_by);
	List *names = NIL;

	foreach_ptr (Filter, filter, v->frame->filters)
		fields = lappend(fields, filter->field);
	v->frame->share_of = field_find(fields, name);
	foreach_ptr (Field, field, fields)
		names = strings_append_unique(names, field->name);
	if (v->frame->share_of == NULL)
		problem_report(v, PROBLEM_BAD_SHARE, name, NULL, names);
}

/* A balance has shares as long as each total is of one day's rows. */
static bool
has_shares(const Frame *frame, const Metric *metric)
{
	bool is_one_time = frame->share_of == NULL || frame_is_one_day(frame) ||
					   (frame->closing && frame->share_of->grain == GRAIN_NONE);

	foreach_ptr (Field, field, frame->share_of ? NIL : frame->group_by)
		is_one_time &= field->grain == GRAIN_NONE;
	return metric_has_shares(metric, !is_one_time);
}

static void
read_share(Validator *v)
{
	const Doc *share = doc_get(v->frame->request, "share");
	bool any_additive = false;
	List *additive = NIL;

	if (list_length(doc_items(share)) == 1 && doc_is(doc_get(share, "of"), DOC_STRING))
		read_share_of(v, doc_get_text(share, "of"));
	else if (share != NULL && share->kind != DOC_BOOL)
		problem_report(v, PROBLEM_WRONG_TYPE, "share", "true, or {\"of\": dimension}", NIL);
	v->frame->share = doc_is_true(share) || v->frame->share_of != NULL;
	foreach_ptr (Metric, metric, v->frame->metrics)
		any_additive |= has_shares(v->frame, metric);
	if (!v->frame->share || any_additive)
		return;
	foreach_ptr (Metric, metric, access_metrics(v->asker))
	{
		if (metric_is_additive(metric))
			additive = strings_append(additive, metric->naming.name);
	}
	foreach_ptr (Metric, metric, v->frame->metrics)
		problem_report_unknown(v, PROBLEM_NOT_ADDITIVE, metric->naming.name, NULL, additive);
}

static void
add_column(Frame *frame, ColumnRole role, Field *field, Metric *metric)
{
	static const char *const suffixes[] = {
		[COLUMN_GROUP] = "",
		[COLUMN_METRIC] = "",
		[COLUMN_PREVIOUS] = "__previous",
		[COLUMN_CHANGE] = "__change",
		[COLUMN_GROWTH] = "__growth",
		[COLUMN_SHARE] = "__share",
		[COLUMN_MIN] = "__min",
		[COLUMN_MAX] = "__max",
	};
	OutputColumn *column = palloc(sizeof(OutputColumn));

	*column =
		(OutputColumn){psprintf("%s%s", field ? field->name : metric->naming.name, suffixes[role]),
					   role, field, metric};
	frame->columns = lappend(frame->columns, column);
}

static void
lay_out_columns(Frame *frame)
{
	foreach_ptr (Field, field, frame->group_by)
	{
		add_column(frame, frame->min_max_only ? COLUMN_MIN : COLUMN_GROUP, field, NULL);
		if (frame->min_max_only)
			add_column(frame, COLUMN_MAX, field, NULL);
	}
	foreach_ptr (Metric, metric, frame->metrics)
	{
		ColumnRole last = frame->comparison == COMPARE_NONE ? COLUMN_METRIC : COLUMN_GROWTH;

		for (ColumnRole role = COLUMN_METRIC; role <= last; role++)
			add_column(frame, role, NULL, metric);
		if (frame->share && has_shares(frame, metric))
			add_column(frame, COLUMN_SHARE, NULL, metric);
	}
}

static OutputColumn *
column_named(const Frame *frame, const char *name)
{
	Field *field = field_find(frame->group_by, name);

	foreach_ptr (OutputColumn, column, frame->columns)
	{
		if (field ? column->field == field : strcmp(column->name, name) == 0)
			return column;
	}
	return NULL;
}

static bool
was_reported(const Validator *v, const char *name)
{
	foreach_ptr (Problem, problem, v->problems)
	{
		if (string_equal(problem->subject, name))
			return true;
	}
	return false;
}

static void
read_order(Validator *v)
{
	foreach_ptr (const char, item, request_names(v, "order_by"))
	{
		const char *name = item + (item[0] == '-');
		Ordering *ordering = palloc(sizeof(Ordering));
		List *names = NIL;

		*ordering = (Ordering){column_named(v->frame, name), item[0] == '-'};
		if (ordering->column != NULL)
			v->frame->order_by = lappend(v->frame->order_by, ordering);
		else if (!was_reported(v, name))
		{
			foreach_ptr (OutputColumn, column, v->frame->columns)
				names = strings_append(names, column->name);
			problem_report(v, PROBLEM_BAD_ORDER, name, NULL, names);
		}
	}
}

static void
read_limit(Validator *v)
{
	const Doc *limit = doc_get(v->frame->request, "limit");

	v->frame->limit = -1;
	if (limit != NULL && (!doc_to_int(limit, &v->frame->limit) || v->frame->limit < 1))
		problem_report(v, PROBLEM_BAD_LIMIT, "limit", doc_to_text(limit), NIL);
}

static void
read_listing_keys(Validator *v)
{
	static const char *const metric_keys[] = {"having", "compare", "share"};
	Frame *frame = v->frame;
	bool has_metrics = doc_as_list(doc_get(frame->request, "metrics")) != NIL;

	frame->min_max_only = request_flag(v, "min_max_only", false);
	frame->apply_group_by = request_flag(v, "apply_group_by", true);
	if (frame->min_max_only && (has_metrics || list_length(frame->group_by) > 1 ||
								doc_as_list(doc_get(frame->request, "order_by")) != NIL))
		problem_report(v, PROBLEM_NEEDS_NO_METRICS, "min_max_only",
					   "one group-by, no metrics and no order", NIL);
	if (!frame->apply_group_by && has_metrics)
		problem_report(v, PROBLEM_NEEDS_NO_METRICS, "apply_group_by", "no metrics", NIL);
	for (size_t i = 0; i < lengthof(metric_keys) && !has_metrics; i++)
	{
		const Doc *value = doc_get(frame->request, metric_keys[i]);

		if (value != NULL && !string_equal(value->text, "false"))
			problem_report(v, PROBLEM_NEEDS_METRICS, metric_keys[i], NULL, NIL);
	}
}

void
request_shape(Validator *v)
{
	static const char *const ties[] = {"first", "include"};
	static const char *const null_groups[] = {"keep", "drop"};

	read_listing_keys(v);
	read_share(v);
	lay_out_columns(v->frame);
	read_order(v);
	read_limit(v);
	v->frame->include_ties = request_choice(v, "ties", ties, lengthof(ties));
	v->frame->drop_null_groups =
		request_choice(v, "null_groups", null_groups, lengthof(null_groups));
}
