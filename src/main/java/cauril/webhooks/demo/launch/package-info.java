/// Starts Payara Micro and WildFly as processes, for `mvn -q -Prun` and the tests. No packaged artifact contains it.
@NullMarked
package cauril.webhooks.demo.launch;

import org.jspecify.annotations.NullMarked;
