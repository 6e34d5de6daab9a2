/*
 * rollup_propose.c
 *		Works out, from the receipts, which rollups would save the most time.
 *
 * Requests that read the same dimensions share a proposal. Row filters' dimensions are added to
 * each, since a role with fewer rows can use a rollup only if it holds them.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "common/catalog.h"
#include "common/strings.h"
#include "request/frame.h"
#include "warehouse/rollups.h"

typedef struct Proposal
{
	List *group_by;
	List *metrics;
	int64 runs;
	int64 milliseconds;
} Proposal;

static List *
add_field(List *names, const Field *field)
{
	return field->is_metric_time ? names : strings_append_unique(names, field->path);
}

static List *
add_row_filter_names(List *names, const Layer *layer, const Metric *metric)
{
	foreach_ptr (Metric, leaf, metric_leaves(metric))
	{
		foreach_ptr (Policy, policy, layer->policies)
		{
			Doc *filters = doc_get(policy->rows, leaf->measure.model->naming.name);

			foreach_doc (filter, doc_is(filters, DOC_OBJECT) ? filters : NULL)
				names = strings_append_unique(names, filter->key);
		}
	}
	return names;
}

/* False if the frame needs single rows, or has an entity, which would leave too many groups. */
static bool
read_names(const Layer *layer, const Frame *frame, Proposal *wanted)
{
	List *fields = list_copy(frame->group_by);

	foreach_ptr (Filter, filter, frame->filters)
	{
		if (filter->any)
			return false;
		fields = lappend(fields, filter->field);
	}
	foreach_ptr (Field, field, fields)
	{
		if ((field->route != NULL && field->route->entity != NULL) ||
			(field->grain != GRAIN_NONE && field->grain < GRAIN_DAY))
			return false;
		wanted->group_by = add_field(wanted->group_by, field);
	}
	foreach_ptr (Metric, metric, frame->metrics)
	{
		wanted->metrics = strings_append(wanted->metrics, metric->naming.name);
		wanted->group_by = add_row_filter_names(wanted->group_by, layer, metric);
	}
	wanted->group_by = strings_sorted(wanted->group_by);
	return frame->metrics != NIL && frame->where == NIL;
}

static Doc *
proposal_entry(const Proposal *proposal)
{
	Doc *entry = doc_object();

	doc_set_string(entry, "name",
				   proposal->group_by ? psprintf("by_%s", strings_join(proposal->group_by, "_and_"))
									  : "by_day");
	doc_set(entry, "metrics", doc_from_strings(strings_sorted(proposal->metrics)));
	doc_set(entry, "group_by", doc_from_strings(proposal->group_by));
	return entry;
}

static List *
merge_proposal(List *proposals, Proposal *wanted)
{
	foreach_ptr (Proposal, proposal, proposals)
	{
		if (!strings_equal(proposal->group_by, wanted->group_by))
			continue;
		foreach_ptr (const char, metric, wanted->metrics)
			proposal->metrics = strings_append_unique(proposal->metrics, metric);
		proposal->runs += wanted->runs;
		proposal->milliseconds += wanted->milliseconds;
		return proposals;
	}
	return lappend(proposals, wanted);
}

static int
compare_savings(const ListCell *a, const ListCell *b)
{
	int64 first = ((Proposal *) lfirst(a))->milliseconds;
	int64 second = ((Proposal *) lfirst(b))->milliseconds;

	return (first < second) - (first > second);
}

Doc *
rollups_propose(Asker *asker)
{
	Doc *costliest = catalog_run(
		"SELECT document -> 'request' AS request, count(*) AS runs, sum(total_ms)::bigint AS ms"
		" FROM metric_agent.receipts"
		" WHERE status = 'answered' AND lane = 'semantic' AND created_at > now() - interval '30 days'"
		" AND NOT document -> 'provenance' ? 'rollups'"
		" GROUP BY 1 ORDER BY 3 DESC LIMIT 1000",
		NULL);
	List *proposals = NIL;
	Doc *rows = doc_array();

	foreach_doc (receipt, costliest)
	{
		Frame *frame = request_validate(asker, doc_get(receipt, "request")).frame;
		Proposal *wanted = palloc0(sizeof(Proposal));

		CHECK_FOR_INTERRUPTS();
		wanted->runs = pg_strtoint64(doc_get_text(receipt, "runs"));
		wanted->milliseconds = pg_strtoint64(doc_get_text(receipt, "ms"));
		if (frame != NULL && read_names(asker->layer, frame, wanted) &&
			rollup_problems(asker->layer, proposal_entry(wanted)) == NIL)
			proposals = merge_proposal(proposals, wanted);
	}
	list_sort(proposals, compare_savings);
	foreach_ptr (Proposal, proposal, proposals)
	{
		Doc *row = doc_append(rows, doc_array());

		doc_append(row, doc_string(doc_to_text(proposal_entry(proposal))));
		doc_append(row, doc_int(proposal->runs));
		doc_append(row, doc_int(proposal->milliseconds));
	}
	return rows;
}
