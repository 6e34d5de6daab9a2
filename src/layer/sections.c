/*
 * sections.c
 *		The lists of the metric_agent document that other modules give meaning to.
 *
 * Their entries are stored as written and read with layer_section().
 */
#include "postgres.h"

#include "answer/blocks.h"
#include "common/strings.h"
#include "compile/rollup.h"
#include "layer/listing.h"
#include "layer/stages.h"

typedef struct Section
{
	const char *key;

	/* Reports an entry's problems, before anything is stored. The layer's references are sound. */
	void (*verify)(Loader *loader, Layer *layer, const Doc *entry);

	/* Runs once the layer is stored, even if it has no such entries; or NULL. */
	void (*stored)(Layer *layer);
} Section;

static const Section sections[] = {
	{"blocks", blocks_verify, blocks_store},
	{"tables", listing_verify_table, NULL},
	{"relationships", listing_verify_relationship, NULL},
	{"hints", listing_verify_hint, NULL},
	{"skills", listing_verify_skill, NULL},
	{"rollups", rollup_verify, NULL},
};

List *
section_keys(void)
{
	List *keys = NIL;

	for (size_t i = 0; i < lengthof(sections); i++)
		keys = strings_append(keys, sections[i].key);
	return keys;
}

void
sections_verify(Loader *loader, Layer *layer)
{
	for (size_t i = 0; i < lengthof(sections); i++)
	{
		foreach_ptr (Doc, entry, layer_section(layer, sections[i].key))
		{
			if (sections[i].verify != NULL)
				sections[i].verify(loader, layer, entry);
			else
				loader_note(loader, entry,
							psprintf("\"%s\" is stored, but has no effect.", sections[i].key));
		}
	}
}

void
sections_stored(Layer *layer)
{
	for (size_t i = 0; i < lengthof(sections); i++)
	{
		if (sections[i].stored != NULL)
			sections[i].stored(layer);
	}
}
