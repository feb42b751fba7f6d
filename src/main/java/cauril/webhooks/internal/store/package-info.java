/// All tables and all SQL. `jdbc`, `model`, `dialect`, `connection`, `queue`, `search`, `command` and `report` each
/// depend only on the packages before them in this list.
@NullMarked
package cauril.webhooks.internal.store;

import org.jspecify.annotations.NullMarked;
