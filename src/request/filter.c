/*
 * filter.c
 *		"filters" and "having": tests of a value. Those of a time are in period.c.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "common/errors.h"
#include "common/strings.h"
#include "request/validator.h"
#include "warehouse/values.h"

/* What is being tested: a field, or else a metric. */
typedef struct Subject
{
	const char *name;
	const Field *field;
} Subject;

typedef struct Input
{
	const char *text;
	Oid type;
} Input;

static void
run_input_function(void *argument)
{
	const Input *input = argument;
	Oid function;
	Oid parameter;

	getTypeInputInfo(input->type, &function, &parameter);
	(void) OidInputFunctionCall(function, unconstify(char *, input->text), parameter, -1);
}

static Oid
subject_type(const Subject *subject)
{
	const Route *route;

	if (subject->field == NULL)
		return NUMERICOID;
	if (subject->field->part != PART_NONE)
		return subject->field->part == PART_DAY_OF_WEEK ? TEXTOID : INT4OID;
	route = subject->field->route;
	return expression_type(route->model->table,
						   route->dimension ? route->dimension->expr : route->entity->expr);
}

/* A number is no bound for text, which sorts 9 after 10. */
static bool
can_be_compared(Validator *v, const Subject *subject, const Doc *value)
{
	Input input = {value->text, subject_type(subject)};
	bool is_number = TypeCategory(input.type) == TYPCATEGORY_NUMERIC;

	if (value->text != NULL &&
		(value->kind == DOC_NUMBER ? is_number : attempt(run_input_function, &input) == NULL))
		return true;
	problem_report(v, PROBLEM_BAD_BOUND, value->text ? value->text : doc_to_text(value),
				   psprintf("%s, which is %s", subject->name,
							is_number ? "a number" : format_type_be(input.type)),
				   NIL);
	return false;
}

static List *
weekday_values(Validator *v, const Subject *subject, const char *text)
{
	List *names = NIL;
	Weekday day;

	if (weekday_from_name(text, &day))
		return strings_append(NIL, weekday_name(day));
	for (day = MONDAY; day <= SUNDAY; day++)
		names = strings_append(names, weekday_name(day));
	problem_report(v, PROBLEM_UNKNOWN_VALUE, text, subject->name, names);
	return NIL;
}

static List *
date_part_values(Validator *v, const Subject *subject, const Doc *value)
{
	static const int highest[] = {[PART_YEAR] = 9999, [PART_QUARTER] = 4, [PART_MONTH] = 12,
								  [PART_DAY] = 31,	  [PART_DOW] = 7,	  [PART_DOY] = 366};
	DatePart part = subject->field->part;
	int number;

	if (part == PART_DAY_OF_WEEK)
		return weekday_values(v, subject, value->text);
	if (doc_to_int(value, &number) && number >= 1 && number <= highest[part])
		return list_make1(psprintf("%d", number));
	problem_report(v, PROBLEM_UNKNOWN_VALUE, value->text, subject->name,
				   list_make1(psprintf("1 to %d", highest[part])));
	return NIL;
}

/* The value as the rows have it. For several models, one that has it is enough. */
static List *
stored_values(Validator *v, const Subject *subject, const char *text)
{
	const Route *first = subject->field->route;
	List *routes = list_make1(unconstify(Route *, first));
	List *matches = NIL;

	for (int i = 1; i < list_length(v->models); i++)
		routes = list_concat(routes,
							 graph_resolve(v->layer, list_nth(v->models, i), subject->field->path));
	foreach_ptr (Route, route, routes)
	{
		ValueStatus status;

		if (route != first && route->model == first->model)
			continue;
		status = values_find(v->asker, route, text, &matches);
		if (status == VALUE_FORBIDDEN)
			request_forbid(v, text);
		if (status != VALUE_MISSING)
			return status == VALUE_FOUND ? matches : NIL;
	}
	problem_report_unknown(v, PROBLEM_UNKNOWN_VALUE, text, subject->name,
						   first->dimension ? values_of(v->asker, first->dimension)->values : NIL);
	return NIL;
}

static List *
canonical_values(Validator *v, const Subject *subject, const Doc *value)
{
	if (subject->field == NULL)
		return can_be_compared(v, subject, value) ? strings_append(NIL, value->text) : NIL;
	if (subject->field->part != PART_NONE)
		return date_part_values(v, subject, value);
	if (v->is_policy)
		return strings_append(NIL, value->text);
	return v->decline ? NIL : stored_values(v, subject, value->text);
}

/* Reads a value, a null or a list of them, and respells those that are not canonical. */
static List *
read_values(Validator *v, const Subject *subject, const Doc *list, bool *has_null)
{
	List *values = NIL;

	if (!v->is_policy && list_length(doc_items(list)) > MAX_REQUEST_VALUES)
	{
		problem_report(v, PROBLEM_TOO_LONG, subject->name,
					   CppAsString2(MAX_REQUEST_VALUES) " values", NIL);
		return NIL;
	}
	if (!v->is_policy && doc_as_list(list) == NIL)
		problem_report(v, PROBLEM_WRONG_TYPE, subject->name, "given at least one value", NIL);
	foreach_ptr (Doc, value, doc_as_list(list))
	{
		List *canonical = value->text ? canonical_values(v, subject, value) : NIL;

		if (value->kind == DOC_NULL)
			*has_null = true;
		else if (value->text == NULL)
			problem_report(v, PROBLEM_WRONG_TYPE, subject->name,
						   "given a value or a list of values", NIL);
		else if (!v->is_policy && value->kind == DOC_STRING && list_length(canonical) == 1)
			value->text = linitial(canonical);
		values = list_concat(values, canonical);
	}
	return values;
}

static void
read_bound(Validator *v, const Subject *subject, const Doc *operand, Test *test)
{
	bool is_lower = operand->key[0] == 'g';
	const char **bound = is_lower ? &test->lower : &test->upper;

	if (*bound != NULL)
		problem_report(v, PROBLEM_WRONG_TYPE, subject->name,
					   "given one lower and one upper bound at most", NIL);
	else if (can_be_compared(v, subject, operand))
		*bound = operand->text;
	*(is_lower ? &test->lower_inclusive : &test->upper_inclusive) = operand->key[2] == 'e';
}

static void
read_test(Validator *v, const Subject *subject, const Doc *written, Test *test)
{
	List *operators = list_make5("not", "gt", "gte", "lt", "lte");

	if (written->kind != DOC_OBJECT)
	{
		test->has_values = true;
		test->values = read_values(v, subject, written, &test->matches_null);
		return;
	}
	if (subject->field != NULL && subject->field->part == PART_DAY_OF_WEEK)
		operators = list_truncate(operators, 1);
	if (written->items == NIL)
		problem_report(v, PROBLEM_WRONG_TYPE, subject->name, "given an operator", operators);
	foreach_doc (operand, written)
	{
		if (!strings_contain(operators, operand->key))
			problem_report(v, PROBLEM_BAD_OPERATOR, operand->key, subject->name, operators);
		else if (strcmp(operand->key, "not") == 0)
			test->excluded = read_values(v, subject, operand, &test->excludes_null);
		else
			read_bound(v, subject, operand, test);
	}
}

static const Doc *
only_member(const Doc *object, const char *key)
{
	return list_length(doc_items(object)) == 1 ? doc_get(object, key) : NULL;
}

static Filter *
read_filter(Validator *v, const Doc *written)
{
	Filter *filter = palloc0(sizeof(Filter));
	const Doc *none = only_member(only_member(written, "not"), "any");
	const Doc *any = none ? none : only_member(written, "any");
	const Doc *test = any ? any : written;

	filter->any = any != NULL;
	filter->none = none != NULL;
	filter->field = request_field(v, written->key, filter->any);
	if (filter->field == NULL)
		return NULL;
	if (filter->field->grain != GRAIN_NONE &&
		(filter->field->part == PART_NONE || filter->field->part == PART_YEAR))
		return request_time_filter(v, filter, test) ? filter : NULL;
	read_test(v, &(Subject){written->key, filter->field}, test, &filter->test);
	return filter;
}

static void
narrow_period(Validator *v, const Filter *filter)
{
	const Field *field = filter->field;

	v->frame->period = ranges_intersect(v->frame->period, filter->ranges);
	if (field->custom != NULL)
		v->period_custom = field->custom;
	else if (v->period_grain == GRAIN_NONE || field->grain < v->period_grain)
		v->period_grain = field->grain;
}

void
request_filters(Validator *v)
{
	foreach_doc (written, request_object(v, "filters"))
	{
		Metric *metric = layer_metric(v->layer, written->key);
		Filter *filter = NULL;

		if (list_member_ptr(v->frame->metrics, metric) && v->models != NIL &&
			graph_resolve(v->layer, linitial(v->models), written->key) == NIL)
			problem_report(v, PROBLEM_METRIC_IN_FILTERS, written->key, NULL, NIL);
		else
			filter = read_filter(v, written);
		if (filter == NULL)
			continue;
		if (filter->field->is_metric_time && filter->by_ranges && !filter->none &&
			!filter->test.matches_null)
			narrow_period(v, filter);
		else
			v->frame->filters = lappend(v->frame->filters, filter);
	}
}

void
request_having(Validator *v)
{
	foreach_doc (written, request_object(v, "having"))
	{
		Having *having = palloc0(sizeof(Having));
		List *names = doc_strings(doc_get(v->frame->request, "metrics"));

		if (!strings_contain(names, written->key))
		{
			problem_report(v, PROBLEM_WRONG_TYPE, written->key,
						   "one of the request's metrics to be in \"having\"", names);
			continue;
		}
		having->metric = layer_metric(v->layer, written->key);
		read_test(v, &(Subject){written->key, NULL}, written, &having->test);
		v->frame->having = lappend(v->frame->having, having);
	}
}

/* A row filter that cannot be read must stop the statement, not drop out of it. */
List *
filters_of_policy(Asker *asker, Model *model, const Doc *written)
{
	Frame frame = {0};
	Validator v = {.asker = asker,
				   .layer = asker->layer,
				   .frame = &frame,
				   .models = list_make1(model),
				   .is_policy = true};
	List *filters = NIL;

	foreach_doc (member, written)
		filters = lappend(filters, read_filter(&v, member));
	if (v.problems != NIL)
		ereport(ERROR,
				(errcode(ERRCODE_METRIC_INVALID_LAYER), errmsg("a row filter is not valid"),
				 asker->is_owner ? errdetail("%s", ((Problem *) linitial(v.problems))->message) : 0,
				 errhint("An owner of the layer can run metric_check() to find it.")));
	return filters;
}
