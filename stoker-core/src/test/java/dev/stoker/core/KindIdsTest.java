package dev.stoker.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class KindIdsTest {
  @Test
  void everyConstantIsInTheCatalogueAndIsNamedAfterItsId() {
    List<String> catalogueIds = KindCatalogue.getKinds().stream().map(Kind::id).toList();
    assertThat(KindIds.class.getFields())
        .isNotEmpty()
        .allSatisfy(
            constant ->
                assertThat(constant.get(null))
                    .isIn(catalogueIds)
                    .isEqualTo(constant.getName().toLowerCase(Locale.ROOT).replace('_', '-')));
  }
}
