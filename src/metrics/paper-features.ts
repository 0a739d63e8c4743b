import { BASELINE_IDS } from "./features.ts";
import reported from "./paper-values.json" with { type: "json" };

/** The values that the paper states. Whatever shows one must label it as reported. */
export { reported };

export const TABLE_2_FEATURES = reported.table2.map((row) => row.feature);
export const [TOP_FEATURE] = TABLE_2_FEATURES;
/** The paper does not list the eight features of its Figure 3. These are Table 2's, and the one that its text cites. */
export const FIGURE_3_FEATURES = [...TABLE_2_FEATURES, "post_cum_on_pre90__mean"];
export const HEADLINE_FEATURES = [...FIGURE_3_FEATURES, ...BASELINE_IDS];

/** The plausible set's mean size, which the sweeps draw. */
export const MEAN_WIDTH = "n90_p__mean";

/** The paper's smaller K. */
export const COMMON_K = 100;
