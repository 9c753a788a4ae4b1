/* How the lines of an explanation that tell a failure's cause start. The report finds them by these
 * words in every stored run, so they cannot change. */
#pragma once

#define PLACE_LABEL "where: "
#define PLACE_VERTEX ", at vertex " /* ends the place's name */
#define MOMENT_LABEL "when: "       /* only of a fault of one pose, clip or reach */
#define WEIGHTS_LABEL "weights to blame: "
#define BONE_LABEL "bone to blame: "
#define VERTICES_LABEL "vertices to blame: "
#define REPAIR_LABEL "to mend: "

/* In a finding's fix, what comes before the command that repairs it. */
#define REPAIR_LEAD ", or run: "
