<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the test projects copy from the user's local repository, while they install nothing into it. -->
<settings>
  <profiles>
    <profile>
      <id>user-repository</id>
      <activation><activeByDefault>true</activeByDefault></activation>
      <repositories>
        <repository>
          <id>user-repository</id>
          <url>@localRepositoryUrl@</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>user-repository</id>
          <url>@localRepositoryUrl@</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
