package cauril.webhooks.faults;

import cauril.webhooks.faults.soak.GroupObservers;
import cauril.webhooks.faults.soak.GroupRecorder;
import cauril.webhooks.faults.soak.GroupRun;
import cauril.webhooks.faults.soak.MovedObserver;
import cauril.webhooks.faults.soak.MovedObserverExtension;
import cauril.webhooks.faults.soak.TemporaryObserver;
import cauril.webhooks.fixture.WarBuilder;
import jakarta.enterprise.inject.spi.Extension;
import java.nio.file.Path;

/// The versions of the soak test's application, in the order of their deployment.
enum SoakVersion {
    INITIAL("default"),
    OBSERVER_ADDED("analytics"),
    OBSERVER_REMOVED("ledger");

    private final String movedObserverGroup;

    SoakVersion(String movedObserverGroup) {
        this.movedObserverGroup = movedObserverGroup;
    }

    SoakVersion getNext() {
        return switch (this) {
            case INITIAL -> OBSERVER_ADDED;
            case OBSERVER_ADDED -> OBSERVER_REMOVED;
            case OBSERVER_REMOVED -> INITIAL;
        };
    }

    Path writeWar() {
        WarBuilder war = FaultNode.createWarBuilder()
                .addDemoDataSource()
                .addEntities(GroupRun.class)
                .addSchemaStatements(GroupRun.CREATE_TABLE_SQL, GroupObservers.CREATE_TABLE_SQL)
                .addClasses(
                        GroupObservers.class, GroupRecorder.class, MovedObserver.class, MovedObserverExtension.class)
                .addFile(
                        "WEB-INF/classes/META-INF/services/" + Extension.class.getName(),
                        MovedObserverExtension.class.getName())
                .addFile("WEB-INF/classes/" + MovedObserverExtension.RESOURCE_PREFIX + movedObserverGroup, "")
                // A WAR with an extension is not an implicit bean archive.
                .addFile("WEB-INF/beans.xml", "")
                .withSetting("groups.ledger.timeout", GroupObservers.LEDGER_TIMEOUT)
                .withSetting("groups.mail.workers", "4");
        return (this == OBSERVER_ADDED ? war.addClasses(TemporaryObserver.class) : war).writeFile("soak");
    }
}
