/// The datasource of the demo WAR. An application that already has a datasource does not need this package.
@NullMarked
package cauril.webhooks.demo.database;

import org.jspecify.annotations.NullMarked;
