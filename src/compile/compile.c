/*
 * compile.c
 *		The compiler's entry point.
 */
#include "postgres.h"

#include "compile/plan.h"
#include "warehouse/execute.h"

static Statement *
write_in_dialect(Asker *asker, const Frame *frame, bool with_evidence, Dialect dialect)
{
	Build *build = build_create(asker, frame->clearance, dialect);

	return frame->metrics ? write_metrics(build, frame, with_evidence)
						  : write_listing(build, frame);
}

/* Row filters and spines add tables, so only a first draft can say where the statement will run. */
Statement *
compile_frame(Asker *asker, const Frame *frame, bool with_evidence)
{
	Statement *plain = write_in_dialect(asker, frame, with_evidence, DIALECT_PLAIN);
	Dialect dialect = warehouse_dialect(asker, plain->tables);

	return dialect == DIALECT_PLAIN ? plain
									: write_in_dialect(asker, frame, with_evidence, dialect);
}
