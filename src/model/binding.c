/*
 * binding.c
 *		Compares a model's request with the rules' reading of the question.
 *
 * The comparison is of frames, so any spelling of the same period or value passes, and no spelling
 * of a different one does. Whatever the rules did not read becomes a Choice, for readings.c.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "model/binding.h"
#include "model/describe.h"

/* The keys that shape a result once its rows are chosen. */
#define SHAPING_KEYS "having order_by limit compare share completeness"

typedef struct Binder
{
	Asker *asker;
	const Reading *reading;
	const Doc *request;
	const Frame *frame;
	const Frame *settled; /* the request's metrics, with only the placed groups and filters */
	Binding *binding;
} Binder;

static void
refuse(Binder *binder, const char *code, const char *message, List *allowed)
{
	binder->binding->problems = chat_add_problem(binder->binding->problems, code, message, allowed);
}

static void
add_choice(Binder *binder, List *names, const char *description, bool is_prompted)
{
	Choice *choice = palloc(sizeof(Choice));

	*choice = (Choice){.names = names, .description = description, .is_prompted = is_prompted};
	binder->binding->choices = lappend(binder->binding->choices, choice);
}

static Doc *
placed(const Binder *binder, const char *key)
{
	return doc_get(tools_model_part(binder->reading->placed), key);
}

static void
refuse_change(Binder *binder, const char *key)
{
	refuse(binder, psprintf("changed_%s", key),
		   psprintf("The question settles %s: keep %s.", key, doc_to_text(placed(binder, key))),
		   NIL);
}

static bool
stands_for(const Metric *metric, const char *name)
{
	return strcmp(metric->naming.name, name) == 0 ||
		   (metric->same_as != NULL && strcmp(metric->same_as->naming.name, name) == 0);
}

static bool
stands_for_any(const Metric *metric, const List *names)
{
	foreach_ptr (char, name, names)
	{
		if (stands_for(metric, name))
			return true;
	}
	return false;
}

static bool
has_any_metric(const Frame *frame, const List *names)
{
	foreach_ptr (Metric, metric, frame->metrics)
	{
		if (stands_for_any(metric, names))
			return true;
	}
	return false;
}

static void
check_metrics(Binder *binder)
{
	List *settled = doc_strings(placed(binder, "metrics"));
	List *candidates = NIL;

	foreach_ptr (char, name, settled)
	{
		if (has_any_metric(binder->frame, list_make1(name)))
			continue;
		refuse_change(binder, "metrics");
		return;
	}
	foreach_ptr (Metric, candidate, binder->reading->candidates)
		candidates = strings_append(candidates, candidate->naming.name);
	if (candidates != NIL && !has_any_metric(binder->frame, candidates))
	{
		refuse(binder, "changed_metrics", "The question's words fit other metrics.", candidates);
		return;
	}
	foreach_ptr (Metric, metric, binder->frame->metrics)
	{
		bool is_candidate = stands_for_any(metric, candidates);

		if (!stands_for_any(metric, settled) && !(is_candidate && list_length(candidates) == 1))
			add_choice(binder, strings_append(NIL, metric->naming.name), describe_metric(metric),
					   is_candidate);
	}
}

static void
check_not_for(Binder *binder, const char *question)
{
	foreach_ptr (Metric, metric, binder->frame->metrics)
	{
		foreach_ptr (char, phrase, metric->not_for)
		{
			if (strstr(string_lower(question), string_lower(phrase)) != NULL)
				refuse(binder, "not_for",
					   psprintf("%s is not for \"%s\".", metric->naming.name, phrase), NIL);
		}
	}
}

static bool
is_among(const Field *field, const List *names)
{
	return strings_contain(names, field->name) || strings_contain(names, field->path);
}

static List *
field_names(const Field *field)
{
	return strings_append(strings_append(NIL, field->name), field->path);
}

static void
check_groups(Binder *binder)
{
	List *settled = NIL;
	List *offered = NIL;
	List *present = NIL;

	foreach_ptr (Field, field, binder->frame->group_by)
		present = strings_append(present, field->name);
	foreach_ptr (Field, field, placed(binder, "group_by") ? binder->settled->group_by : NIL)
	{
		settled = strings_append(settled, field->name);
		if (strings_contain(present, field->name))
			continue;
		refuse_change(binder, "group_by");
		return;
	}
	foreach_ptr (StatedGrouping, grouping, binder->reading->groupings)
	{
		bool is_kept = false;

		foreach_ptr (Field, field, binder->frame->group_by)
		{
			if (is_kept || !is_among(field, grouping->names))
				continue;
			is_kept = true;
			if (list_length(grouping->names) == 1)
				settled = strings_append(settled, field->name);
			offered = strings_append(offered, field->name);
		}
		if (!is_kept)
			refuse(binder, "changed_group_by",
				   psprintf("The question groups by \"%s\".", grouping->words), grouping->names);
	}
	foreach_ptr (Field, field, binder->frame->group_by)
	{
		if (!strings_contain(settled, field->name))
			add_choice(binder, field_names(field), psprintf("by %s", field->name),
					   strings_contain(offered, field->name));
	}
}

static bool
same_ranges(const List *a, const List *b)
{
	return ranges_intersect(a, ranges_complement(b)) == NIL &&
		   ranges_intersect(b, ranges_complement(a)) == NIL;
}

static void
check_period(Binder *binder)
{
	const List *stated = binder->settled->period;
	List *names = strings_append(NIL, "metric_time");

	if (ranges_are_all(stated) && binder->reading->period != NIL)
		stated = binder->reading->period;
	if (same_ranges(stated, binder->frame->period))
		return;
	if (!ranges_are_all(stated) || binder->reading->is_all_time)
	{
		refuse(binder, "changed_period",
			   psprintf("The question is about %s, but the request is about %s.",
						describe_period(stated), describe_period(binder->frame->period)),
			   NIL);
		return;
	}
	foreach_doc (filter, doc_get(binder->request, "filters"))
	{
		if (strncmp(filter->key, "metric_time", strlen("metric_time")) == 0)
			names = lcons(unconstify(char *, filter->key), names);
	}
	add_choice(binder, names, describe_period(binder->frame->period), false);
}

static bool
same_values(const List *a, const List *b)
{
	return strings_equal(strings_sorted(a), strings_sorted(b));
}

static bool
same_test(const Test *a, const Test *b)
{
	return a->has_values == b->has_values && same_values(a->values, b->values) &&
		   a->matches_null == b->matches_null && same_values(a->excluded, b->excluded) &&
		   a->excludes_null == b->excludes_null && string_equal(a->lower, b->lower) &&
		   string_equal(a->upper, b->upper) && a->lower_inclusive == b->lower_inclusive &&
		   a->upper_inclusive == b->upper_inclusive;
}

static bool
has_filter(const Frame *frame, const Filter *wanted)
{
	foreach_ptr (Filter, filter, frame->filters)
	{
		if (string_equal(filter->field->path, wanted->field->path) &&
			filter->field->part == wanted->field->part && filter->any == wanted->any &&
			same_ranges(filter->ranges, wanted->ranges) && same_test(&filter->test, &wanted->test))
			return true;
	}
	return false;
}

static bool
applies(const Filter *filter, const StatedValue *stated)
{
	const List *values = stated->is_negated ? filter->test.excluded : filter->test.values;

	if (filter->field->route == NULL ||
		!list_member_ptr(stated->dimensions, filter->field->route->dimension))
		return false;
	foreach_ptr (char, value, stated->values)
	{
		if (!strings_contain(values, value))
			return false;
	}
	return true;
}

/* A filter that no placed one equals is the rules' own only if it has stated values and no more. */
static void
classify_filter(Binder *binder, const Filter *filter)
{
	Test stated = {0};
	bool had_a_choice = filter->any;
	bool is_stated;

	foreach_ptr (StatedValue, value, binder->reading->values)
	{
		List **values = value->is_negated ? &stated.excluded : &stated.values;

		if (!applies(filter, value))
			continue;
		had_a_choice |= list_length(value->dimensions) > 1;
		foreach_ptr (char, text, value->values)
			*values = strings_append_unique(*values, text);
	}
	stated.has_values = stated.values != NIL;
	is_stated = !filter->by_ranges && same_test(&filter->test, &stated);
	if (!is_stated || had_a_choice)
		add_choice(binder, field_names(filter->field), filter_describe(filter), is_stated);
}

static void
check_filters(Binder *binder)
{
	List *changed = NIL;

	foreach_ptr (Filter, filter, binder->settled->filters)
	{
		if (!has_filter(binder->frame, filter))
			changed = strings_append(changed, filter->field->path);
	}
	if (changed != NIL)
		refuse_change(binder, "filters");
	foreach_ptr (StatedValue, value, changed == NIL ? binder->reading->values : NIL)
	{
		bool is_kept = value->dimensions == NIL;

		foreach_ptr (Filter, filter, binder->frame->filters)
			is_kept |= applies(filter, value);
		if (!is_kept)
			refuse(binder, "changed_filters",
				   psprintf("The question %s \"%s\": filter on it.",
							value->is_negated ? "leaves out" : "is about", value->words),
				   value->values);
	}
	foreach_ptr (Filter, filter, binder->frame->filters)
	{
		if (!has_filter(binder->settled, filter) && !strings_contain(changed, filter->field->path))
			classify_filter(binder, filter);
	}
}

/* Whether the request means the same with this value for the key, or without the key for NULL. */
static bool
means_the_same_with(const Binder *binder, const char *key, const Doc *value)
{
	Doc *variant = doc_copy(binder->request);
	Frame *frame;

	if (value == NULL)
		doc_remove(variant, key);
	else
		doc_set(variant, key, value);
	frame = request_validate(binder->asker, variant).frame;
	return frame != NULL && doc_equal(frame_to_doc(binder->asker, frame),
									  frame_to_doc(binder->asker, binder->frame));
}

static const Ordering *
metric_ordering(const Frame *frame)
{
	const Ordering *first = frame->order_by != NIL ? linitial(frame->order_by) : NULL;

	return first != NULL && first->column->metric != NULL ? first : NULL;
}

static void
check_ranking(Binder *binder)
{
	const Ordering *ordering = metric_ordering(binder->frame);
	int direction = binder->reading->rank_direction;
	List *names = string_split("order_by limit", " ");

	if (!binder->reading->is_ranking)
	{
		if (binder->frame->limit >= 0 && !(placed(binder, "limit") && placed(binder, "order_by")))
			add_choice(binder, names, describe_ranking(binder->frame), false);
	}
	else if (placed(binder, "order_by") == NULL &&
			 (ordering == NULL || (direction != 0 && ordering->descending != (direction < 0))))
		refuse(binder, "changed_order_by",
			   psprintf("The question is a ranking: order by its metric%s.",
						direction == 0 ? "" : (direction < 0 ? ", with \"-\"" : ", without \"-\"")),
			   NIL);
	else if (binder->frame->limit >= 0 && placed(binder, "limit") == NULL)
		add_choice(binder, names, describe_ranking(binder->frame), false);
	else if (binder->frame->limit >= 0 && placed(binder, "order_by") == NULL &&
			 (direction == 0 || list_length(binder->frame->metrics) > 1 ||
			  ordering->column->role != COLUMN_METRIC))
		add_choice(binder, names, describe_ranking(binder->frame), true);
}

static void
check_shape(Binder *binder)
{
	foreach_ptr (char, key, string_split(SHAPING_KEYS, " "))
	{
		Doc *value = doc_get(binder->request, key);

		if (placed(binder, key) != NULL)
		{
			if (!means_the_same_with(binder, key, placed(binder, key)))
				refuse_change(binder, key);
		}
		else if (value != NULL && strcmp(key, "order_by") != 0 && strcmp(key, "limit") != 0 &&
				 !means_the_same_with(binder, key, NULL))
			add_choice(binder, list_make1(key), psprintf("%s %s", key, doc_to_text(value)), false);
	}
	check_ranking(binder);
}

/* Whether a question about it means its value at the period's close. */
static bool
is_read_at_close(const Metric *metric)
{
	check_stack_depth();
	if (metric->kind == METRIC_CUMULATIVE || metric->measure.non_additive != NULL)
		return true;
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		if (is_read_at_close(input->metric))
			return true;
	}
	return false;
}

/* Adds what is not the model's to write: the conventions of questions, and the rules' other keys.
 */
static Doc *
complete_request(const Layer *layer, const Reading *reading, const Doc *proposed)
{
	Doc *request = doc_copy(proposed);
	const Doc *all_placed = reading != NULL ? reading->placed : NULL;
	Doc *shown = tools_model_part(all_placed);

	if (doc_get(request, "limit") != NULL && doc_get(request, "group_by") != NULL)
		doc_set_string(request, "null_groups", "drop");
	foreach_ptr (char, name, doc_strings(doc_get(request, "metrics")))
	{
		if (layer_metric(layer, name) != NULL && is_read_at_close(layer_metric(layer, name)))
			doc_set(request, "closing", doc_bool(true));
	}
	foreach_doc (value, all_placed)
	{
		if (doc_get(shown, value->key) == NULL && (value->text != NULL || value->items != NIL))
			doc_set(request, value->key, value);
	}
	return request;
}

static Validation
validate_settled(const Binder *binder)
{
	Doc *request = doc_copy(binder->request);

	foreach_ptr (char, key, string_split(SHAPING_KEYS " filters ties null_groups", " "))
		doc_remove(request, key);
	foreach_ptr (char, key, string_split("group_by filters", " "))
	{
		if (placed(binder, key) != NULL)
			doc_set(request, key, placed(binder, key));
	}
	return request_validate(binder->asker, request);
}

static void
compare_with_reading(Binder *binder, const char *question)
{
	check_metrics(binder);
	check_not_for(binder, question);
	binder->settled = validate_settled(binder).frame;
	if (binder->settled == NULL)
	{
		refuse(binder, "unfit_metrics", "These metrics cannot be had with what is settled.", NIL);
		return;
	}
	check_groups(binder);
	check_period(binder);
	check_filters(binder);
	check_shape(binder);
}

Binding
binding_check(Answer *answer, const Reading *reading, const Proposal *proposal)
{
	Doc *request = complete_request(answer->asker->layer, reading, proposal->request);
	Validation validation = request_validate(answer->asker, request);
	Binding binding = {validation.frame, validation.problems, validation.decline, NIL};
	Binder binder = {answer->asker, reading, request, validation.frame, NULL, &binding};
	bool is_all_time = reading != NULL ? reading->is_all_time : proposal->all_time;

	if (binding.frame == NULL)
		return binding;
	if (reading != NULL)
		compare_with_reading(&binder, answer->question);
	if (binding.problems == NIL && !is_all_time && ranges_are_all(binding.frame->period) &&
		metric_ordering(binding.frame) != NULL &&
		(binding.frame->limit >= 0 || (reading != NULL && reading->is_ranking)))
		refuse(&binder, "ranking_without_period",
			   reading != NULL ? "A ranking needs a period: ask back, with a period in each option."
							   : "A ranking needs a period, or all_time if the question says so.",
			   NIL);
	return binding;
}
