<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <Dry/>
      <Sequence>
        <Plan to="{goal}" route="{route}"/>
        <SubTree ID="Cut" speed="0.50" route="{route}"/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="Cut">
    <Sequence>
      <Script code="own := 1; @lawns += 1"/>
      <Mow speed="{speed}" route="{route}" blade="True" note="all round"/>
    </Sequence>
  </BehaviorTree>
</root>
