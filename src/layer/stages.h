/*
 * stages.h
 *		The stages of a load, in order, and the way back from the catalog to text.
 */
#ifndef METRIC_AGENT_STAGES_H
#define METRIC_AGENT_STAGES_H

#include "layer/loader.h"

#define MAX_LAYER_BYTES (32 * 1024 * 1024)

/* Each takes in those before it. */
typedef enum StoreExtent
{
	STORE_CACHED,
	STORE_EXPORTED,
	STORE_KEPT
} StoreExtent;

/* load.c. loader_finish runs every stage after the reading of text, or raises. */
extern Loader *loader_begin(const Doc *options);
extern void loader_limit_size(int64 bytes);
extern void loader_finish(Loader *loader);

/* yaml_read.c: one file's documents. */
extern void yaml_parse(Loader *loader, const char *text, const char *file);
extern bool yaml_is_over_budget(const Loader *loader);

/* yaml_stream.c and files.c add to the loader's documents. Text is in UTF-8; file may be NULL. */
extern void yaml_read(Loader *loader, const char *text, const char *file);
extern void files_read(Loader *loader, const char *path);

/* Keeps a file's text for searching. SQL and Markdown files are kept and nothing more. */
extern void files_keep(Loader *loader, const char *text, const char *file);
extern bool file_is_only_kept(const char *name);

/* shape_documents.c: documents to rows. */
extern void documents_to_rows(Loader *loader);

/* rows.c: puts rows in their lasting order, refuses duplicates, and sets the version. */
extern void rows_arrange(Loader *loader);

/* build.c, in the current memory context. With no loader, a broken reference is raised. */
extern Layer *layer_build(const Doc *rows, Loader *loader);

/* verify.c */
extern void verify_layer(Loader *loader, Layer *layer);

/* sections.c */
extern List *section_keys(void);
extern void sections_verify(Loader *loader, Layer *layer);
extern void sections_stored(Layer *layer);

/* store.c. Reading sees all that is committed, whoever asks, and leaves null columns out. */
extern void store_lock(void);
extern void store_write(const Doc *rows);
extern Doc *store_read(StoreExtent extent);
extern Oid store_table_oid(const char *name);

/* export.c and yaml_write.c */
extern List *export_documents(const Doc *rows);
extern char *yaml_write(const List *documents);

#endif
