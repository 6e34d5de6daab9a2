/*
 * phrases.c
 *		Requests, periods and feeds in words, for the card and for metric_explain.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "card/card.h"
#include "common/strings.h"

static const char *
value_in_words(const Doc *value)
{
	static const char *const operators[] = {"not", "gt", "gte", "lt", "lte", "last"};
	static const char *const words[] = {"not", "above", "from", "below", "up to", "the last"};
	List *parts = NIL;

	check_stack_depth();
	if (doc_is_null(value))
		return "null";
	if (value->text != NULL)
		return value->text;
	foreach_doc (item, value)
	{
		int known = item->key ? string_index(item->key, operators, lengthof(operators)) : -1;
		const char *word = known >= 0 ? words[known] : item->key;

		parts = strings_append(parts, word ? psprintf("%s %s", word, value_in_words(item))
										   : value_in_words(item));
	}
	return doc_is(value, DOC_ARRAY) ? strings_prose(parts, "or") : strings_join(parts, " ");
}

static List *
add_ranking(List *parts, const Doc *request)
{
	List *keys = NIL;
	const char *limit = doc_get_text(request, "limit");

	foreach_ptr (const char, key, doc_strings(doc_get(request, "order_by")))
		keys = strings_append(keys, key[0] == '-' ? psprintf("%s descending", key + 1) : key);
	if (keys != NIL)
		parts = strings_append(parts, psprintf("ordered by %s", strings_join(keys, ", then ")));
	return limit != NULL ? strings_append(parts, psprintf("first %s", limit)) : parts;
}

static List *
add_filters(List *parts, const Doc *filters)
{
	foreach_doc (filter, doc_is(filters, DOC_OBJECT) ? filters : NULL)
		parts = strings_append(parts, psprintf("%s is %s", filter->key, value_in_words(filter)));
	return parts;
}

const char *
phrase_request(const Doc *request, bool with_filters)
{
	List *metrics = doc_strings(doc_get(request, "metrics"));
	List *groups = doc_strings(doc_get(request, "group_by"));
	const char *compare = doc_get_text(request, "compare");
	const Doc *share = doc_get(request, "share");
	List *parts;

	if (metrics == NIL && groups == NIL)
		return NULL;
	parts = list_make1(psprintf("%s%s%s", strings_prose(metrics, "and"),
								groups == NIL	 ? ""
								: metrics == NIL ? "the values of "
												 : " by ",
								strings_prose(groups, "and")));
	if (with_filters)
		parts = add_filters(add_filters(parts, doc_get(request, "filters")),
							doc_get(request, "having"));
	if (with_filters && string_equal(doc_get_text(request, "completeness"), "latest_complete"))
		parts = strings_append(parts, "as far as the data is complete");
	if (compare != NULL)
		parts = strings_append(
			parts, psprintf("against the %s", strings_join(string_split(compare, "_"), " ")));
	if (doc_is_true(share) || doc_is(share, DOC_OBJECT))
		parts =
			strings_append(parts, doc_get_text(share, "of")
									  ? psprintf("as a share across %s", doc_get_text(share, "of"))
									  : "with shares of the total");
	return strings_join(add_ranking(parts, request), "; ");
}

static const char *
range_in_words(const Doc *range)
{
	const char *from = doc_get_text(range, "from");
	const char *before = doc_get_text(range, "before");
	const char *first = from ? from : doc_get_text(range, "first_day");
	const char *last = before ? psprintf("before %s", before) : doc_get_text(range, "last_day");

	if (first == NULL)
		return last == NULL ? "all the data" : psprintf("up to %s", last);
	if (last == NULL)
		return psprintf("from %s", first);
	return strcmp(first, last) == 0 ? first : psprintf("%s to %s", first, last);
}

const char *
phrase_period(const Doc *period)
{
	List *parts = NIL;

	if (!doc_is(period, DOC_OBJECT))
		return NULL;
	foreach_doc (range, doc_get(period, "parts"))
		parts = strings_append(parts, range_in_words(range));
	return parts != NIL ? strings_prose(parts, "and") : range_in_words(period);
}

const char *
phrase_instant(const char *iso_time)
{
	const char *zone = iso_time != NULL ? strrchr(iso_time, '+') : NULL;
	char day[11];
	char clock[6];

	if (!string_equal(zone, "+00:00") || sscanf(iso_time, "%10[0-9-]T%5[0-9:]", day, clock) != 2)
		return iso_time;
	return psprintf("%s %s UTC", day, clock);
}

const char *
phrase_role(const Doc *provenance)
{
	const char *role = doc_get_text(provenance, "role");
	const char *user = doc_get_text(provenance, "on_behalf_of");

	return role != NULL && user != NULL ? psprintf("%s, on behalf of %s", role, user) : role;
}

const char *
phrase_lane(const Doc *document)
{
	const Doc *provenance = doc_get(document, "provenance");
	const Doc *block = doc_get(provenance, "block");
	const char *lane = doc_get_text(document, "lane");
	const char *resolver = doc_get_text(provenance, "resolved_by");
	const char *draft = doc_get_text(doc_get(provenance, "draft"), "id");
	const char *name = doc_get_text(block, "name");
	const char *owner = doc_get_text(block, "owner");

	if (string_equal(lane, "generated"))
		return psprintf("generated: not governed by the layer%s",
						draft ? psprintf("; kept as draft %s", draft) : "");
	if (string_equal(lane, "semantic"))
		lane = "semantic: compiled from the layer";
	else if (string_equal(lane, "certified") && name != NULL)
		lane =
			psprintf("certified: block %s%s", name, owner ? psprintf(", owned by %s", owner) : "");
	if (lane == NULL || resolver == NULL || strcmp(resolver, "request") == 0)
		return lane;
	return psprintf("%s; question read by %s", lane,
					strcmp(resolver, "model") == 0 ? "a model" : resolver);
}

List *
phrases_feeds(const Doc *feeds)
{
	List *phrases = NIL;

	foreach_doc (feed, feeds)
	{
		const char *name = doc_get_text(feed, "feed");
		const char *loaded = phrase_instant(doc_get_text(feed, "loaded_at"));
		const char *needed = phrase_instant(doc_get_text(feed, "needed_through"));
		const Doc *complete = doc_get(feed, "complete");
		const char *state = "";

		if (name == NULL)
			continue;
		if (doc_is_true(complete))
			state = ", complete";
		else if (needed != NULL && doc_is(complete, DOC_BOOL))
			state = psprintf(", needed through %s", needed);
		if (loaded != NULL)
			phrases = strings_append(phrases, psprintf("%s: loaded %s%s", name, loaded, state));
		else
			phrases = strings_append(
				phrases,
				psprintf("%s: %s", name,
						 doc_is_true(doc_get(feed, "static")) ? "static" : "no load known"));
	}
	return phrases;
}

List *
phrases_pairs(const Doc *objects, const char *left, const char *joint, const char *right)
{
	List *phrases = NIL;

	foreach_doc (object, objects)
	{
		const char *first = doc_get_text(object, left);
		const char *second = doc_get_text(object, right);

		if (first != NULL)
			phrases =
				strings_append(phrases, second ? psprintf("%s%s%s", first, joint, second) : first);
	}
	return phrases;
}
