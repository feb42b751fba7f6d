/// Simulates Cauril's sender. The entry point is [cauril.webhooks.cli.simulate.SimulationConfig].
@NullMarked
package cauril.webhooks.cli.simulate;

import org.jspecify.annotations.NullMarked;
