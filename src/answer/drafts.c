/*
 * drafts.c
 *		From generated SQL to a draft, and from a draft to a block. Only an owner's review promotes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "answer/blocks.h"
#include "answer/drafts.h"
#include "common/catalog.h"
#include "common/strings.h"

static const char *const review_options[] = {"description", "measure", "name",
											 "note",		"owner",   "sql"};

Doc *
draft_make(const Reading *reading, const Verdict *verdict)
{
	Doc *parameters = doc_array();
	List *fixed;
	const char *sql = statement_parameterize(verdict, parameters, &fixed);
	Doc *draft = block_declaration(reading, fixed);

	doc_set(draft, "parameters", parameters);
	doc_set_string(draft, "sql", sql);
	return draft;
}

static Doc *
earlier_draft(const Doc *draft, const char *status)
{
	Doc *key = doc_object();

	doc_set_string(key, "fingerprint", string_fingerprint(doc_to_text(draft)));
	doc_set_string(key, "status", status);
	return doc_at(catalog_run("SELECT id FROM metric_agent.drafts WHERE status = $1 ->> 'status'"
							  " AND fingerprint = $1 ->> 'fingerprint' ORDER BY id LIMIT 1",
							  key),
				  0);
}

bool
draft_was_rejected(const Doc *draft)
{
	return earlier_draft(draft, "rejected") != NULL;
}

void
draft_keep(Answer *answer, const Doc *draft)
{
	Doc *stored = earlier_draft(draft, "open");
	Doc *row = doc_object();

	doc_set_string(row, "question", answer->question);
	doc_set_string(row, "asked_by", answer->asker->role_name);
	doc_set_string(row, "fingerprint", string_fingerprint(doc_to_text(draft)));
	doc_set(row, "block", draft);
	if (stored == NULL && catalog_is_writable())
		stored = doc_at(
			catalog_run("INSERT INTO metric_agent.drafts (question, asked_by, fingerprint, block)"
						" SELECT question, asked_by, fingerprint, block"
						" FROM jsonb_populate_record(NULL::metric_agent.drafts, $1)"
						" RETURNING id",
						row),
			0);
	doc_set(doc_get(answer->evidence, "draft"), "id", doc_get(stored, "id"));
}

static bool
certifies(const char *verdict)
{
	if (strcmp(verdict, "certify") != 0 && strcmp(verdict, "reject") != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unknown verdict \"%s\"", verdict),
						errhint("The verdicts are certify and reject.")));
	return strcmp(verdict, "certify") == 0;
}

static void
check_options(const Doc *options)
{
	bool is_valid = doc_is_null(options) || doc_is(options, DOC_OBJECT);

	foreach_doc (option, is_valid ? options : NULL)
	{
		is_valid &= string_index(option->key, review_options, lengthof(review_options)) >= 0;
		foreach_ptr (Doc, text,
					 strcmp(option->key, "measure") == 0 ? doc_as_list(option) : list_make1(option))
			is_valid &= doc_is(text, DOC_STRING) && text->text[0] != '\0';
	}
	if (!is_valid)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid options for a review"),
				 errhint("The options are name, owner, description, sql and note, which take "
						 "text, and measure, which takes further phrases.")));
}

/* Whatever an owner certifies must still be unable to do harm when another role runs it. */
static void
require_runnable(const Doc *definition)
{
	Asker *asker = access_current_asker(NULL);
	List *problems;

	access_require_reader(asker);
	problems = block_problems(asker, definition, SCRUTINY_SAFETY);
	if (problems != NIL)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("block \"%s\" cannot be certified", doc_get_text(definition, "name")),
				 errdetail_internal("%s", ((Problem *) linitial(problems))->message)));
}

static Doc *
definition_of(const Doc *draft, const Doc *options)
{
	Doc *definition = doc_copy(doc_get(draft, "block"));

	doc_set_string(definition, "name", psprintf("draft_%s", doc_get_text(draft, "id")));
	doc_set_string(definition, "owner", GetUserNameFromId(GetUserId(), false));
	foreach_doc (option, options)
	{
		if (strcmp(option->key, "measure") == 0)
			doc_get(definition, "measure")->items =
				list_concat(doc_get(definition, "measure")->items, doc_as_list(option));
		else if (strcmp(option->key, "note") != 0)
			doc_set(definition, option->key, option);
	}
	return definition;
}

static const char *
certify_draft(const Doc *draft, const Doc *options)
{
	Layer *layer = layer_current();
	Doc *definition = definition_of(draft, options);
	const char *name = doc_get_text(definition, "name");

	if (block_named(layer, name) != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_DUPLICATE_OBJECT), errmsg("block \"%s\" already exists", name),
				 errhint("Choose another with the option \"name\".")));
	require_runnable(definition);
	block_certify(layer, definition, "review");
	return name;
}

const char *
review_draft(int64 id, const char *verdict, const Doc *options)
{
	bool is_certified = certifies(verdict);
	Doc *change = doc_object();
	const Doc *draft;

	check_options(options);
	doc_set(change, "id", doc_int(id));
	doc_set_string(change, "status", is_certified ? "certified" : "rejected");
	doc_set_string(change, "reviewed_by", GetUserNameFromId(GetUserId(), false));
	doc_set(change, "note", doc_get(options, "note"));
	draft = doc_at(catalog_run("UPDATE metric_agent.drafts d SET status = c.status, note = c.note,"
							   " reviewed_by = c.reviewed_by, reviewed_at = now()"
							   " FROM jsonb_populate_record(NULL::metric_agent.drafts, $1) c"
							   " WHERE d.id = c.id AND d.status NOT IN ('certified', c.status)"
							   " RETURNING d.id, d.block",
							   change),
				   0);
	if (draft == NULL)
		ereport(ERROR, (errcode(ERRCODE_NO_DATA_FOUND),
						errmsg("draft " INT64_FORMAT " does not exist, or has been reviewed", id),
						errhint("metric_drafts() lists the open drafts.")));
	if (!is_certified)
		return psprintf("Draft " INT64_FORMAT " is rejected.", id);
	return psprintf("Draft " INT64_FORMAT " is certified as block %s.", id,
					certify_draft(draft, options));
}

const char *
review_block(const char *name, const char *verdict)
{
	Layer *layer = layer_current();
	const Block *block = block_named(layer, name);

	if (block == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_NO_DATA_FOUND), errmsg("block \"%s\" does not exist", name),
				 errhint("metric_blocks() lists the blocks. A draft is given by its number.")));
	if (certifies(verdict))
	{
		require_runnable(block->definition);
		block_certify(layer, block->definition, doc_get_text(block->row, "origin"));
		return psprintf("Block %s is certified.", name);
	}
	if (string_equal(doc_get_text(block->row, "origin"), "layer"))
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("block \"%s\" comes from the layer's files", name),
						errhint("Remove it there, and load the layer again.")));
	(void) catalog_run("DELETE FROM metric_agent.blocks WHERE name = $1 #>> '{}'",
					   doc_string(name));
	return psprintf("Block %s is removed.", name);
}
