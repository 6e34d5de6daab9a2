/*
 * shape_agent.c
 *		The metric_agent documents: settings, terms, roles and golden questions.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "pgtime.h"
#include "utils/builtins.h"
#include "utils/guc.h"

#include "access/verify.h"
#include "common/attempt.h"
#include "common/strings.h"
#include "layer/listing.h"
#include "layer/shapes.h"

const char *
shape_agent_keys(void)
{
	return psprintf("time_zones week_start date_order default_calendar reader feeds terms roles "
					"golden %s",
					strings_join(section_keys(), " "));
}

static void
set_once(Loader *loader, Doc *settings, const Doc *agent, const char *key, const char *value)
{
	const char *earlier = doc_get_text(settings, key);

	if (value == NULL)
		return;
	if (earlier != NULL && strcmp(earlier, value) != 0)
		loader_problem(loader, doc_get(agent, key), "\"%s\" is already set to %s. Keep one.", key,
					   earlier);
	row_set(settings, key, value);
}

/* PostgreSQL reads UTC+2 as two hours west, which nobody means, so only real names pass. */
static const char *
zone_name(const char *written)
{
	const pg_tz *zone = pg_tzset(written);
	const char *name = zone ? pg_get_timezone_name(unconstify(pg_tz *, zone)) : NULL;

	if (name == NULL || (strpbrk(name, "0123456789") != NULL && strchr(name, '/') == NULL))
		return NULL;
	return pstrdup(name);
}

static void
read_settings(Loader *loader, Doc *settings, const Doc *agent)
{
	List *zones = doc_strings(doc_get(settings, "time_zones"));

	foreach_ptr (const char, written, read_strings(loader, agent, "time_zones"))
	{
		const char *zone = zone_name(written);

		if (zone != NULL)
			zones = strings_append_unique(zones, zone);
		else
			loader_problem(loader, doc_get(agent, "time_zones"),
						   "\"%s\" is not a time zone. Use a name from pg_timezone_names.",
						   written);
	}
	row_set_strings(settings, "time_zones", zones);
	set_once(loader, settings, agent, "week_start",
			 read_choice(loader, agent, "week_start",
						 "monday tuesday wednesday thursday friday saturday sunday"));
	set_once(loader, settings, agent, "date_order",
			 read_choice(loader, agent, "date_order", "dmy mdy"));
	set_once(loader, settings, agent, "default_calendar",
			 read_choice(loader, agent, "default_calendar", "calendar fiscal"));
	set_once(loader, settings, agent, "reader", read_text(loader, agent, "reader"));
}

static void
read_term(Loader *loader, const Doc *term)
{
	Doc *row = row_make(term);
	const Doc *means = read_mapping(loader, term, "means");

	if (!read_keys(loader, term, "a term", "phrases* means decline reason"))
		return;
	if (read_has(term, "means") == read_has(term, "decline"))
	{
		loader_problem(loader, term, "A term needs either \"means\" or \"decline\". Give it one.");
		return;
	}
	row_set_strings(row, "phrases", read_strings(loader, term, "phrases"));
	if (means != NULL)
		doc_set(row, "means", means);
	row_set(row, "decline",
			read_choice(loader, term, "decline", "no_definition not_in_data forecast"));
	row_set(row, "reason", read_text(loader, term, "reason"));
	row_add(loader, "terms", row);
}

static void
copy_hidden_names(Loader *loader, Doc *row, const Doc *policy, const char *key)
{
	List *names = NIL;

	foreach_ptr (const char, name, read_strings(loader, policy, key))
		names = strings_append(names, shape_mapped_column(loader, name));
	row_set_strings(row, key, names);
}

/* An empty "rows" might mean no rows or no limit, and a wrong guess would open every row. */
static void
read_rows(Loader *loader, Doc *row, const Doc *policy)
{
	const Doc *rows = doc_get(policy, "rows");

	if (doc_is(rows, DOC_OBJECT))
		policy_qualify_lookups(loader, doc_set(row, "rows", doc_copy(rows)));
	else if (rows != NULL && !string_equal(rows->text, "all"))
		loader_problem(loader, rows, "\"rows\" takes \"all\", or filters by semantic model.");
}

static void
read_policy(Loader *loader, const Doc *policy)
{
	Doc *row = row_make(policy);
	const Doc *group = read_mapping(loader, policy, "min_group");

	if (!read_keys(loader, policy, "a role",
				   "role* rows deny mask min_group generated_sql acts_on_behalf description"))
		return;
	if (row_copy(loader, row, "role", policy, "role") == NULL)
	{
		loader_problem(loader, policy, "This names no role. Give it one.");
		return;
	}
	read_rows(loader, row, policy);
	copy_hidden_names(loader, row, policy, "deny");
	copy_hidden_names(loader, row, policy, "mask");
	if (group != NULL && read_keys(loader, group, "min_group", "entity* size*"))
	{
		row_copy(loader, row, "min_group_entity", group, "entity");
		doc_set(row, "min_group_size", doc_int(read_int(loader, group, "size", 1, 1)));
	}
	row_set_flag(row, "generated_sql", read_bool(loader, policy, "generated_sql", true));
	row_set_flag(row, "acts_on_behalf", read_bool(loader, policy, "acts_on_behalf", false));
	row_add(loader, "policies", row);
}

static void
normalise_instant(void *argument)
{
	const char **text = argument;
	int level = NewGUCNestLevel();
	Datum instant;

	set_config_option("timezone", "UTC", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
					  false);
	instant = DirectFunctionCall3(timestamptz_in, CStringGetDatum(*text),
								  ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
	*text = doc_from_datum(instant, false, TIMESTAMPTZOID)->text;
	AtEOXact_GUC(true, level);
}

/* In UTC, so that the layer's version does not depend on the connection that loads it. */
static const char *
read_instant(Loader *loader, const Doc *object, const char *key)
{
	const char *text = read_text(loader, object, key);

	if (text == NULL || (strspn(text, "0123456789") == 4 && !attempt(normalise_instant, &text)))
		return text;
	loader_problem(loader, doc_get(object, key),
				   "\"%s\" takes a timestamp, as in 2030-01-31 09:00:00+00.", key);
	return NULL;
}

static void
read_golden(Loader *loader, const Doc *golden)
{
	Doc *row = row_make(golden);
	const Doc *loads = read_mapping(loader, golden, "loads");
	const char *split = read_text(loader, golden, "split");

	if (!read_keys(loader, golden, "a golden question",
				   "id* question* expect* split role sql category lane ordered now loads"))
		return;
	if (row_copy(loader, row, "id", golden, "id") == NULL ||
		row_copy(loader, row, "question", golden, "question") == NULL)
	{
		loader_problem(loader, golden, "A golden question needs text in its id and its question.");
		return;
	}
	row_set(row, "split", split ? split : "dev");
	row_set(row, "role", read_text(loader, golden, "role"));
	row_set(row, "expect",
			read_choice(loader, golden, "expect",
						"answer ambiguous unanswerable forecast stale forbidden"));
	row_copy(loader, row, "sql", golden, "sql");
	row_set(row, "category", read_text(loader, golden, "category"));
	row_set(row, "lane",
			read_choice(loader, golden, "lane", "certified semantic generated clarify"));
	row_set_flag(row, "ordered", read_bool(loader, golden, "ordered", false));
	row_set(row, "now", read_instant(loader, golden, "now"));
	if (loads != NULL)
	{
		Doc *instants = doc_set(row, "loads", row_make(loads));

		foreach_doc (load, loads)
			row_set(instants, load->key, read_instant(loader, loads, load->key));
	}
	row_add(loader, "golden_questions", row);
}

static void
read_section(Loader *loader, const Doc *agent, const char *key)
{
	foreach_ptr (Doc, entry, read_list(loader, agent, key))
	{
		Doc *row = row_make(entry);

		if (doc_is_null(entry))
			continue;
		row_set(row, "kind", key);
		row_copy(loader, row, "name", entry, "name");
		listing_qualify_tables(loader, key, entry);
		doc_set(row, "body", entry);
		row_add(loader, "sections", row);
	}
}

static void
read_agent(Loader *loader, Doc *settings, const Doc *agent)
{
	if (!read_keys(loader, agent, "the metric_agent document", shape_agent_keys()))
		return;
	read_settings(loader, settings, agent);
	foreach_ptr (Doc, feed, read_list(loader, agent, "feeds"))
		shape_feed(loader, feed);
	foreach_ptr (Doc, term, read_list(loader, agent, "terms"))
		read_term(loader, term);
	foreach_ptr (Doc, policy, read_list(loader, agent, "roles"))
		read_policy(loader, policy);
	foreach_ptr (Doc, golden, read_list(loader, agent, "golden"))
		read_golden(loader, golden);
	foreach_ptr (const char, key, section_keys())
		read_section(loader, agent, key);
}

void
shape_agent_documents(Loader *loader, const List *documents)
{
	Doc *settings = doc_object();

	foreach_ptr (Doc, document, documents)
	{
		if (read_has(document, "metric_agent"))
			read_agent(loader, settings, doc_get(document, "metric_agent"));
	}
	if (!read_has(settings, "time_zones"))
		row_set_strings(settings, "time_zones", list_make1("UTC"));
	if (!read_has(settings, "week_start"))
		row_set(settings, "week_start", "monday");
	row_add(loader, "layer", settings);
}
