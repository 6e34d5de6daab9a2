/*
 * validate.c
 *		From a request to a frame: the order in which its parts are read.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/validator.h"
#include "warehouse/spine.h"

static void
read_metrics(Validator *v)
{
	foreach_ptr (const char, name, request_names(v, "metrics"))
	{
		Metric *metric = request_metric(v, name);

		if (metric == NULL)
			continue;
		if (list_member_ptr(v->frame->metrics, metric))
			problem_report(v, PROBLEM_REPEATED, name, NULL, NIL);
		v->frame->metrics = list_append_unique_ptr(v->frame->metrics, metric);
		v->leaves = list_concat_unique_ptr(v->leaves, metric_leaves(metric));
	}
	foreach_ptr (Metric, leaf, v->leaves)
		v->models = list_append_unique_ptr(v->models, leaf->measure.model);
}

static bool
uses_any(const Doc *test)
{
	return doc_get(test, "any") != NULL || doc_get(doc_get(test, "not"), "any") != NULL;
}

/* Every name that must be reached, without fanning out, from the model that is listed. */
static List *
listed_names(Validator *v, const List *where)
{
	List *names = request_names(v, "group_by");

	foreach_doc (filter, request_object(v, "filters"))
	{
		if (!uses_any(filter))
			names = strings_append(names, filter->key);
	}
	foreach_ptr (Expression, expression, where)
	{
		foreach_ptr (Reference, reference, expression->references)
		{
			if (reference->kind == REFERENCE_METRIC)
				names = lappend(names, llast(string_split(reference->group_by, "__")));
			else if (reference->kind != REFERENCE_COLUMN)
				names = strings_append_unique(names, reference->name);
		}
	}
	return names;
}

/* Roughly how long a bucket is, which is all that choosing the finest needs. */
static int64
bucket_length(Validator *v, const Field *field)
{
	const List *periods = field->custom ? spine_periods(v->asker, field->custom) : NIL;
	const CustomPeriod *middle;

	if (periods == NIL)
		return calendar_add(0, 1, field->grain);
	middle = list_nth(periods, list_length(periods) / 2);
	return middle->range.end - middle->range.start;
}

static void
read_group_by(Validator *v)
{
	Frame *frame = v->frame;

	foreach_ptr (const char, name, request_names(v, "group_by"))
	{
		Field *field = request_field(v, name, false);

		if (field == NULL)
			continue;
		if (field_find(frame->group_by, field->name) != NULL)
			problem_report(v, PROBLEM_REPEATED, field->name, NULL, NIL);
		frame->group_by = lappend(frame->group_by, field);
		if (field->is_metric_time && field->part == PART_NONE &&
			(frame->series == NULL || bucket_length(v, field) < bucket_length(v, frame->series)))
			frame->series = field;
	}
}

/* With no metric, there is no data to take a generated spine's ends from. */
static void
check_listed_time(Validator *v, const List *names)
{
	TimeRange span = ranges_span(v->frame->period);

	foreach_ptr (const char, name, span.start == DT_NOBEGIN || span.end == DT_NOEND ? names : NIL)
	{
		Field *field = field_parse(v->layer, name);
		Grain needed = field->grain == GRAIN_NONE ? GRAIN_DAY : Min(field->grain, GRAIN_DAY);

		if (strcmp(field->path, METRIC_TIME) == 0 &&
			(v->layer->spines == NIL || ((TimeSpine *) linitial(v->layer->spines))->grain > needed))
			problem_report(v, PROBLEM_NO_SPINE, name, NULL, NIL);
	}
}

static void
read_request(Validator *v)
{
	static const char *const completeness[] = {"require", "latest_complete"};
	Frame *frame = v->frame;
	bool is_listing = doc_as_list(doc_get(frame->request, "metrics")) == NIL;
	List *where = request_parse_where(v);
	List *names = is_listing ? listed_names(v, where) : NIL;

	if (is_listing && doc_as_list(doc_get(frame->request, "group_by")) == NIL && v->problems == NIL)
		problem_report(v, PROBLEM_EMPTY_REQUEST, "metrics", NULL, NIL);
	frame->latest_complete =
		request_choice(v, "completeness", completeness, lengthof(completeness));
	frame->closing = request_flag(v, "closing", false);
	read_metrics(v);
	request_choose_source(v, names);
	read_group_by(v);
	request_filters(v);
	request_time_bounds(v);
	request_where(v, where);
	request_having(v);
	if (v->problems == NIL)
		request_check_timing(v);
	if (!ranges_are_all(frame->period) && is_listing)
		names = strings_append(names, METRIC_TIME);
	check_listed_time(v, names);
	request_comparison(v);
	request_shape(v);
}

/*
 * Values were looked for under all of the asker's policies. One that only another policy's rows
 * have would give an empty total here, so it is forbidden too.
 */
static Decline *
forbid_values_outside(const Validator *v, const Doc *request)
{
	Asker *confined = access_confined(v->asker, v->frame->clearance);

	return confined != NULL ? request_validate(confined, request).decline : NULL;
}

Validation
request_validate(Asker *asker, const Doc *request)
{
	Frame *frame = palloc0(sizeof(Frame));
	Validator v = {.asker = asker, .layer = asker->layer, .frame = frame};

	if (!asker->is_admitted)
		return (Validation){.decline = access_forbid(asker, NULL)};
	if (!doc_is(request, DOC_OBJECT))
	{
		problem_report(&v, PROBLEM_NOT_AN_OBJECT, "request", NULL, NIL);
		return (Validation){.problems = v.problems};
	}
	frame->request = request_keys(&v, request);
	frame->period = ranges_all();
	read_request(&v);
	if (frame->source != NULL)
		frame->reads.models = list_append_unique_ptr(frame->reads.models, frame->source);

	frame->clearance = access_clear(asker, &frame->reads);
	if (frame->clearance == NULL)
		request_forbid(&v, NULL);
	if (v.decline == NULL)
		v.decline = forbid_values_outside(&v, request);

	/* What a saved query holds is not the asker's own words. */
	if (v.decline != NULL && doc_get_text(request, "saved_query") != NULL)
		v.decline = access_forbid(asker, doc_get_text(request, "saved_query"));
	if (v.decline != NULL)
		return (Validation){.decline = v.decline};
	return v.problems ? (Validation){.problems = v.problems} : (Validation){.frame = frame};
}
