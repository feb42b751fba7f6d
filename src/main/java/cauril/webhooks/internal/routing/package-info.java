/// The model of the group registry, which decides the jobs of an event and the observers of a job. It has no I/O.
@NullMarked
package cauril.webhooks.internal.routing;

import org.jspecify.annotations.NullMarked;
